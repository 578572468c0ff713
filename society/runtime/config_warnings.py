"""What is allowed in a config, and is probably not what was meant."""

from habitat.money.ledger import dollars
from habitat.settings.load import Config, models_of
from habitat.settings.schema import AgentConfig
from society.models.prices import is_deprecated

_DAYS_WORTH_A_WARNING = 90


def warnings_about(config: Config) -> list[str]:
    awaited = " or ".join(config.awaited_peers())
    lonely = (
        f"reads names {awaited}, but there is only one agent. It reads nobody until they are added."
    )
    return [*([lonely] if awaited else []), *_deprecated(config), *_budgets(config)]


def _deprecated(config: Config) -> list[str]:
    return [
        f"The model {model.model} is deprecated or retired, so calls to it may fail. "
        "Name a current one in society.toml."
        for model in config.models_in_use().values()
        if is_deprecated(model)
    ]


def _budgets(config: Config) -> list[str]:
    budget = config.file.budget
    paid = {name for name, model in config.models_in_use().items() if model.paid}
    incomes: dict[str, int] = {}
    found: list[str] = []
    for name, futures in _futures(config).items():
        if any(models_of(settings) & paid for settings in futures):
            incomes[name] = max(settings.budget.daily_income for settings in futures)
            cap = futures[0].budget.agent_daily_cap
            if cap is not None and incomes[name] > cap and not found:
                found.append(
                    f"{name}'s income of {dollars(incomes[name])} a day is more than its "
                    f"agent_daily_cap of {dollars(cap)}, which may pause it."
                )
    income = sum(incomes.values())
    if budget.daily_cap is not None and income > budget.daily_cap:
        found.append(
            f"Incomes alone come to {dollars(income)} a day, which would pass daily_cap of "
            f"{dollars(budget.daily_cap)}. Agents with money in hand may be paused by it."
        )
    if budget.total_cap is not None and income * _DAYS_WORTH_A_WARNING > budget.total_cap:
        found.append(
            f"Incomes alone come to {dollars(income)} a day, which would pass total_cap of "
            f"{dollars(budget.total_cap)} in {budget.total_cap / income:,.1f} days."
        )
    return found


def _futures(config: Config) -> dict[str, list[AgentConfig]]:
    """Each agent's settings now, and after each planned change."""
    futures = {name: [settings] for name, settings in config.agents.items()}
    for event in config.file.events:
        if event.set is not None:
            for name in config.members(event.agents):
                futures[name].append(futures[name][-1].overlaid(event.set))
    return futures
