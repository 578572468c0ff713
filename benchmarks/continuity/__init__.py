"""Twelve scripted weeks: is what an agent was told still within its reach when it is asked?"""
