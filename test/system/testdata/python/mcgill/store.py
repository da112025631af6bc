"""The register of McGill's agents, which refuses a module that is imported twice."""
from typing import Any, Callable, Dict

AGENT_REGISTRY: Dict[str, Any] = {}


def register_agent(name: str) -> Callable[[type], type]:
    def register(agent: type) -> type:
        assert AGENT_REGISTRY.setdefault(name, agent) is agent
        return agent

    return register
