from society.config.load import Config


def cap_warnings(config: Config) -> list[str]:
    return []
