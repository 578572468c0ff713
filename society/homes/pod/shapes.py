"""The values that cross from one home to another. Each is checked as it comes in."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from habitat.settings.schema import AgentConfig
from habitat.text import clip


class PodShape(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


def _agent_name(name: str) -> str:
    try:
        if AgentConfig(name=name).name == name:
            return name
    except ValidationError:
        pass
    raise ValueError("is not an agent's name")


Name = Annotated[str, AfterValidator(_agent_name)]
Hex32 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
"""A key or a hash."""
Whole = Annotated[int, Field(ge=0, le=10**15)]
Time = Annotated[int, Field(ge=0, le=4 * 10**16)]


def first_fault(error: ValidationError) -> str:
    """Where and what, and never the value, which may be a key."""
    fault = error.errors(include_input=False)[0]
    return clip(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}".removeprefix(": "), 60)
