"""A world as another package would add it: no physics, worked out from elapsed time, with fees."""

from actors.time import HOUR
from world.errors import Refused
from world.protocol import RESULT, Act, Charge, Event, Join, Leave, Outcome, Plan, WorldTool


class Ponds:
    capacity = 10
    introduction = "You live by a pond."
    manual = ""

    def __init__(self, setting):
        self.fee = setting.options["fee"]

    def open(self, now, snapshot):
        return Pond(self.fee, snapshot or {"emptied": str(now), "players": ""})

    async def aclose(self):
        pass


class Pond:
    """It gains a fish an hour."""

    def __init__(self, fee, snapshot):
        self.fee = fee
        self.now = self.emptied = int(snapshot["emptied"])
        self.players = snapshot["players"].split()

    async def advance(self, now, inputs):
        self.now, outcome = now, Outcome()
        for one in inputs:
            if isinstance(one, Join):
                self.players.append(one.player)
            elif isinstance(one, Leave):
                self.players.remove(one.player)
            elif isinstance(one, Act) and one.funds < self.fee:
                outcome.events.append(Event(now, RESULT, "You cannot pay.", one.player))
            elif isinstance(one, Act):
                fish, self.emptied = self.observe(one.player)["fish"], now
                outcome.events += [
                    Event(now, RESULT, f"You caught {fish}.", one.player),
                    Event(now, "catch", f"{one.player} fished.", one.player, noticed=True),
                ]
                outcome.charges += [
                    Charge(one.player, "fee", self.fee, "a net"),
                    Charge(one.player, "earning", fish * 1_000, "fish"),
                ]
        if inputs:
            outcome.snapshot = {"emptied": str(self.emptied), "players": " ".join(self.players)}
        return outcome

    def due(self):
        return None

    def at_rest(self):
        return True

    def busy(self, player):
        return False

    def observe(self, player):
        return {"fish": (self.now - self.emptied) // HOUR}

    def account(self, player, since, detail):
        return f"The pond holds {self.observe(player)['fish']} fish."

    def tools(self, player, *, brief):
        schema = {"type": "object", "properties": {}}
        return [WorldTool("fish", "Cast a net.", schema, lambda who, _: Plan([Act(who, "Fish")]))]

    async def image(self, player):
        raise Refused("There is nothing to see.")
