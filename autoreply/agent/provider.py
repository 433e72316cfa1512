"""One request to one model. This is the only module that imports litellm."""

import asyncio
import os
from dataclasses import dataclass
from functools import cache
from typing import Any

from autoreply.agent.prompts import Turn
from autoreply.logs import keep_secret, redact
from autoreply.network import bypass_proxy_on_loopback
from autoreply.phrases import Problem
from autoreply.settings import ModelSettings

NATURAL_ENDS = {None, "stop", "end_turn", "eos", "eos_token", "stop_sequence", "normal", "complete"}


class ProviderError(Problem):
    """The model gave no answer."""


@dataclass(frozen=True)
class Completion:
    text: str = ""
    whole: bool = False
    input_tokens: int = 0
    output_tokens: int = 0


@cache
def load_litellm() -> Any:
    """Takes seconds, so call it off the event loop."""
    os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"  # or it downloads one
    os.environ["LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS"] = "True"
    os.environ["LITELLM_MODE"] = "PRODUCTION"  # or it loads any .env above its own folder
    bypass_proxy_on_loopback()
    import litellm

    litellm.disable_hf_tokenizer_download = True
    litellm.suppress_debug_info = True
    return litellm


async def complete(model: ModelSettings, turns: list[Turn]) -> Completion:
    key = _api_key(model)
    litellm = await asyncio.to_thread(load_litellm)
    try:
        async with asyncio.timeout(model.timeout_seconds):  # litellm's own applies to each read
            response = await litellm.acompletion(
                model=model.model,
                messages=turns,
                api_base=model.api_base,
                api_key=key,
                response_format={"type": "json_object"},
                drop_params=True,
                timeout=model.timeout_seconds,
                max_retries=0,
                num_retries=0,
            )
        choice = response.choices[0]
    except (TimeoutError, litellm.Timeout) as error:
        raise ProviderError("model.timeout", model=model.model, seconds=model.timeout_seconds) from error
    except Exception as error:
        raise ProviderError("model.error", model=model.model, detail=redact(str(error))[:500]) from error
    # litellm reports any reason that it does not know, such as a network error, as "stop".
    native = (getattr(choice, "provider_specific_fields", None) or {}).get("native_finish_reason")
    whole = choice.finish_reason == "stop" and (native and native.lower()) in NATURAL_ENDS
    usage = response.usage
    return Completion(choice.message.content or "", whole, usage.prompt_tokens, usage.completion_tokens)


def _api_key(model: ModelSettings) -> str | None:
    if model.api_key_env is None:
        # A server of the owner's choosing must not be handed whichever key litellm finds lying about.
        return "none" if model.api_base else None
    if not (key := os.environ.get(model.api_key_env, "").strip()):
        raise ProviderError("model.no_key", model=model.model, variable=model.api_key_env)
    keep_secret(key)
    return key
