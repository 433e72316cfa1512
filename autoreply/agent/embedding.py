"""Turns texts into vectors, within the same records and daily cap as every other call."""

from autoreply.agent import provider
from autoreply.agent.failures import ProviderError
from autoreply.agent.ledger import Call
from autoreply.agent.loop import Agent, locate
from autoreply.settings import ModelSettings


async def embed(agent: Agent, model: ModelSettings, texts: list[str]) -> list[list[float]]:
    if reached := agent.ledger.cap_reached():
        raise ProviderError(reached)
    turns = [{"role": "user", "content": text} for text in texts]
    try:
        vectors, spent = await provider.embed(await locate(model), texts)
    except ProviderError as error:
        agent.record(Call("embedding", model, turns, provider.Completion(), str(error)))
        raise
    agent.record(Call("embedding", model, turns, spent, ""))
    return vectors
