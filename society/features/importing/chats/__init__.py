"""The conversations that chat services and assistants export."""
