"""One request to one model. This is the only module that imports litellm."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from autoreply import keys
from autoreply.agent import failures
from autoreply.agent.failures import Cause, ProviderError
from autoreply.agent.prompts import Turn
from autoreply.logs import keep_secret
from autoreply.network import bypass_proxy_on_loopback, proxy_for, without_secrets
from autoreply.phrases import phrase
from autoreply.settings import ModelSettings

NATURAL_ENDS = {None, "stop", "end_turn", "eos", "eos_token", "stop_sequence", "normal", "complete"}
OLLAMA = {"ollama", "ollama_chat"}
OLLAMA_WINDOWS = (8192, 16384, 32768)  # few sizes, since Ollama loads the model again for each
ANSWER_TOKENS = 2048
EMBEDDING_BATCH = 10  # texts in a request; some providers take no more
GATEWAY_STATUSES = {407, 502, 503, 504}  # a proxy answers with these itself

Hear = Callable[[str, str], None]  # a piece of text, and of the reasoning that the server sets apart


@dataclass(frozen=True)
class Completion:
    text: str = ""
    whole: bool = False
    input_tokens: int = 0
    output_tokens: int = 0
    list_price: float | None = None  # in US dollars, if litellm knows it
    answered: bool = False


@dataclass(frozen=True)
class Endpoint:
    model: ModelSettings
    provider: str
    address: str  # fit to be shown
    proxy: str | None
    key: str | None = field(repr=False)

    @property
    def is_free(self) -> bool:
        """It runs on the owner's own machine."""
        return self.provider in OLLAMA and not self.model.api_key_env


@cache
def load_litellm() -> Any:
    """Takes seconds, so call it off the event loop."""
    os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"  # or it downloads one
    os.environ["LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS"] = "True"
    os.environ["LITELLM_MODE"] = "PRODUCTION"  # or it loads any .env above its own folder
    import litellm

    litellm.disable_hf_tokenizer_download = True
    litellm.suppress_debug_info = True
    logging.getLogger("LiteLLM").setLevel("ERROR")  # it warns on standard error when the event loop changes
    return litellm


def locate(model: ModelSettings) -> Endpoint:
    """Where requests will go, and with which key. It blocks, on litellm's import and on the keyring."""
    bypass_proxy_on_loopback()
    litellm = load_litellm()
    try:
        _, provider, found_key, address = litellm.get_llm_provider(model.model, api_base=model.api_base)
    except litellm.BadRequestError as error:
        raise ProviderError(phrase("model.unknown_provider", model=model.model)) from error
    if provider in OLLAMA:  # for a model that it has no price for, litellm asks the server, and blocks
        litellm.model_cost.setdefault(model.model, {"litellm_provider": provider})
    keep_secret(found_key or "")
    address = without_secrets(model.api_base or address or _usual_address(provider))
    return Endpoint(model, provider, address, proxy_for(address), _api_key(model, provider))


async def complete(
    endpoint: Endpoint, turns: list[Turn], fields: dict[str, Any], deadline: float
) -> Completion:
    """`deadline` is in the event loop's time."""
    arguments = _arguments(endpoint, turns, fields)
    async with _until(deadline, endpoint):
        response = await _request(endpoint, turns, arguments)
        choice = response.choices[0]
    # litellm reports any reason that it does not know, such as a network error, as "stop".
    native = (getattr(choice, "provider_specific_fields", None) or {}).get("native_finish_reason")
    whole = choice.finish_reason == "stop" and (native and native.lower()) in NATURAL_ENDS
    usage = getattr(response, "usage", None)
    tokens = (usage.prompt_tokens or 0, usage.completion_tokens or 0) if usage else (0, 0)
    return Completion(choice.message.content or "", whole, *tokens, _list_price(endpoint, response), True)


async def stream(
    endpoint: Endpoint, turns: list[Turn], fields: dict[str, Any], deadline: float, hear: Hear
) -> Completion:
    """As `complete`, and each piece goes to `hear` when it arrives."""
    if endpoint.provider == "ollama":  # the older route, whose stream loses the tags around reasoning
        completion = await complete(endpoint, turns, fields | {"stream_options": None}, deadline)
        hear(completion.text, "")
        return completion
    async with _until(deadline, endpoint):
        response = await _request(endpoint, turns, _arguments(endpoint, turns, fields) | {"stream": True})
    if endpoint.provider == "ollama_chat":
        _keep_tags(response.completion_stream)
    text = ""
    usage: Any = None
    async with aclosing(response):
        while True:
            async with _until(deadline, endpoint, streaming=True):
                chunk = await anext(response, None)
            if chunk is None:
                break
            usage = getattr(chunk, "usage", None) or usage
            for choice in chunk.choices[:1]:
                text += choice.delta.content or ""
                hear(choice.delta.content or "", getattr(choice.delta, "reasoning_content", None) or "")
    # Not the last chunk's reason, which litellm makes "stop" if it was unknown or never came.
    reason = response.received_finish_reason or response.intermittent_finish_reason or ""
    tokens = _estimate(turns, text)
    if usage and usage.prompt_tokens:
        tokens = usage.prompt_tokens, usage.completion_tokens or 0
    return Completion(text, reason.lower() in NATURAL_ENDS, *tokens, _price_of(endpoint, *tokens), True)


async def embed(endpoint: Endpoint, texts: list[str]) -> tuple[list[list[float]], Completion]:
    """A vector for each text, and what they cost."""
    model, vectors, tokens = endpoint.model, list[list[float]](), 0
    async with _until(asyncio.get_running_loop().time() + model.timeout_seconds, endpoint):
        for at in range(0, len(texts), EMBEDDING_BATCH):
            response = await load_litellm().aembedding(
                model=model.model,
                input=texts[at : at + EMBEDDING_BATCH],
                api_base=model.api_base,
                api_key=endpoint.key,
                timeout=model.timeout_seconds,
                max_retries=0,
            )
            in_order = sorted(response.data, key=lambda each: each["index"])
            vectors += [list(map(float, each["embedding"])) for each in in_order]
            tokens += getattr(response.usage, "prompt_tokens", 0) or 0
        if len(vectors) != len(texts) or len(set(map(len, vectors))) != 1:
            raise ValueError("the embeddings do not match the texts")
    return vectors, Completion("", True, tokens, 0, _price_of(endpoint, tokens, 0), True)


def unfinished(endpoint: Endpoint, turns: list[Turn], text: str) -> Completion:
    """A call that was cut short is billed all the same, though no count comes."""
    tokens = _estimate(turns, text)
    return Completion(text, False, *tokens, _price_of(endpoint, *tokens), True)


def _keep_tags(chunks: Any) -> None:
    """In Ollama's stream, litellm drops the tags around reasoning and passes the reasoning off as text."""
    parse = chunks.chunk_parser

    def as_it_came(chunk: dict[str, Any]) -> Any:
        parsed = parse(chunk)
        delta, message = parsed.choices[0].delta, chunk["message"]
        delta.content, delta.reasoning_content = message.get("content"), message.get("thinking")
        return parsed

    chunks.chunk_parser = as_it_came


def _estimate(turns: list[Turn], text: str) -> tuple[int, int]:
    """A character is about a token."""
    return sum(len(turn["content"]) for turn in turns), len(text)


@asynccontextmanager
async def _until(deadline: float, endpoint: Endpoint, *, streaming: bool = False) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout_at(deadline):  # litellm's own applies to each read
            yield
    except Exception as error:
        failure = _explained(endpoint, error)
        if streaming and failure.cause is Cause.UNREACHABLE:
            failure = _failure(endpoint, Cause.BROKEN, failure.said)
        raise failure from error


async def _request(endpoint: Endpoint, turns: list[Turn], arguments: dict[str, Any]) -> Any:
    model = endpoint.model
    return await load_litellm().acompletion(
        model=model.model,
        messages=turns,
        api_base=model.api_base,
        api_key=endpoint.key,
        drop_params=True,
        timeout=model.timeout_seconds,  # never the time left: litellm keeps a client for each value
        max_retries=0,
        num_retries=0,
        **arguments,
    )


def _usual_address(provider: str) -> str:
    """For the providers whose address litellm settles only when it calls."""
    if provider in OLLAMA:
        return os.environ.get("OLLAMA_API_BASE") or "http://localhost:11434"
    if provider == "openai":
        address = os.environ.get("OPENAI_BASE_URL") or os.environ.get("OPENAI_API_BASE")
        return address or "https://api.openai.com/v1"
    return os.environ.get(f"{provider.upper()}_API_BASE") or provider


def _api_key(model: ModelSettings, provider: str) -> str | None:
    if model.api_key_env is None:
        # A server of the owner's choosing must not be handed whichever key litellm finds lying about.
        if model.api_base or provider in OLLAMA:
            return "none"
        return _well_formed_key(f"{provider.upper()}_API_KEY")
    if key := _well_formed_key(model.api_key_env):
        return key
    raise ProviderError(phrase("model.no_key", model=model.model, variable=model.api_key_env))


def _well_formed_key(name: str) -> str | None:
    if (key := keys.find(name)) and not keys.is_well_formed(key):
        raise ProviderError(phrase("key.malformed", name=name))
    return key


def _arguments(endpoint: Endpoint, turns: list[Turn], fields: dict[str, Any]) -> dict[str, Any]:
    arguments = dict(fields)
    if "enable_thinking" in arguments:
        arguments["extra_body"] = {"enable_thinking": arguments.pop("enable_thinking")}
    if endpoint.provider == "zai":  # or litellm drops max_retries, and its client retries unseen
        arguments["allowed_openai_params"] = ["max_retries"]
    if endpoint.provider in OLLAMA:
        # Ollama silently cuts a prompt that overflows its small default window. A character is about a token.
        needed = sum(len(turn["content"]) for turn in turns) + ANSWER_TOKENS
        if needed > OLLAMA_WINDOWS[-1]:
            raise _failure(endpoint, Cause.OVERFLOW, f"{needed} > {OLLAMA_WINDOWS[-1]}")
        arguments["num_ctx"] = next(size for size in OLLAMA_WINDOWS if size >= needed)
    return arguments


def _list_price(endpoint: Endpoint, response: Any) -> float | None:
    if endpoint.is_free:
        return 0.0
    # litellm also gives 0 for a model that it has no price for.
    return response._hidden_params.get("response_cost") or None


def _price_of(endpoint: Endpoint, input_tokens: int, output_tokens: int) -> float | None:
    """The list price of a call that left no whole response."""
    if endpoint.is_free:
        return 0.0
    try:
        costs = load_litellm().cost_per_token(endpoint.model.model, input_tokens, output_tokens)
    except Exception:  # a plain one, for a model that it does not know
        return None
    return sum(costs) or None


def _explained(endpoint: Endpoint, error: Exception) -> ProviderError:
    said, status = failures.readable(str(error)), getattr(error, "status_code", None)
    if isinstance(error, TimeoutError) or status == 408:
        return _failure(endpoint, Cause.TIMEOUT, said, blame_proxy=True)
    if broken := _network_error(error):  # litellm calls it a 500
        return _failure(endpoint, Cause.UNREACHABLE, str(broken) or type(broken).__name__, blame_proxy=True)
    cause = failures.cause_of(status, f"{said} {getattr(error, 'body', None) or ''}")
    failure = _failure(endpoint, cause, said, blame_proxy=status in GATEWAY_STATUSES)
    failure.retry_after = (getattr(error, "litellm_response_headers", None) or {}).get("retry-after", "")
    return failure


def _network_error(error: BaseException | None) -> BaseException | None:
    import aiohttp

    for _ in range(20):  # litellm's chains of causes can be circular
        if error is None or isinstance(error, OSError | aiohttp.ClientError):
            return error
        error = error.__cause__ or error.__context__
    return None


def _failure(endpoint: Endpoint, cause: Cause, said: str, *, blame_proxy: bool = False) -> ProviderError:
    model = endpoint.model
    why = phrase(
        f"model.{cause}",
        model=model.model,
        address=endpoint.address,
        seconds=model.timeout_seconds,
        detail=failures.detail(said),
        proxy=phrase("model.proxy", proxy=endpoint.proxy) if blame_proxy and endpoint.proxy else "",
    )
    return ProviderError(why, cause, said)
