"""A model that answers as vLLM does. As a program, it stands in for `vllm serve`."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

from tests.support.endpoint import FakeEndpoint, Raw, completion, error, token

ODDS = {"4": 0.4, "3": 0.2, "7": 0.2, "The": 0.2}
PREFIX = "(EngineCore pid=7) ERROR 01-01 10:00:00 [core.py:1] "
OUT_OF_MEMORY = f"""\
INFO 01-01 10:00:00 [core.py:1] Initializing an engine with quantization=None
{PREFIX}Traceback (most recent call last):
{PREFIX}\x1b[31mtorch.OutOfMemoryError: CUDA out of memory. Tried to allocate 896.00 MiB.\x1b[0m
(APIServer pid=6) RuntimeError: Engine core initialization failed. See root cause above.
"""


def vllm(*, context=2048, ignores=(), prompt_ends="assistant\n", rambles=False):
    """It counts a word as a token, and keeps the space before a digit apart."""

    def model(call):
        body = {name: value for name, value in call.body.items() if name not in ignores}
        read = len(call.text.split())
        if read >= context:
            return error(400, f"This model's maximum context length is {context}", param="input_tokens", code=400)
        tokens = [token(" "), token("4", ODDS), token("\n"), token("It")]
        if choices := body.get("structured_outputs", {}).get("choice"):
            allowed = {choice.strip(): ODDS.get(choice.strip(), 1e-9) for choice in choices}
            masked = token(max(allowed, key=allowed.get), {k: p / sum(allowed.values()) for k, p in allowed.items()})
            masked["top_logprobs"].append({"token": "0", "logprob": -9999.0})
            tokens = [token(" "), masked, token("<|im_end|>")]
        elif not body.get("continue_final_message"):
            tokens = [token("Score:"), *tokens, *[token(" is")] * (10_000 if rambles else 0)]
        kept = tokens[: min(body["max_tokens"], context - read)]
        text = "".join(each["token"] for each in kept).removesuffix("<|im_end|>")
        usage = {"prompt_tokens": read, "completion_tokens": len(kept)}
        answer = completion(text, finish="stop" if kept == tokens else "length", logprobs=kept, usage=usage)
        return Raw(200, answer.body | {"prompt_text": body.get("return_prompt_text") and call.text + prompt_ends})

    return model


def mistral(call):
    if "chat_template_kwargs" in call.body:
        return error(400, "chat_template is not supported for Mistral tokenizers.", param="chat_template", code=400)
    return vllm()(call)


def gpt_oss(call):
    """No start reaches it and no switch stops its thinking, but a mask lets it go straight to an answer."""
    if "structured_outputs" in call.body:
        return vllm()(call)
    limit, thought = call.body["max_tokens"], "Perhaps 2. " * 200
    usage = {"prompt_tokens": len(call.text.split()), "completion_tokens": min(limit, 603)}
    if limit < 603:
        return completion(None, finish="length", reasoning=thought[:limit], usage=usage)
    tokens = [token("Perhaps"), token(" 2", {" 2": 1}), token("Score:"), token(" "), token("4", ODDS)]
    return completion("Score: 4", reasoning=thought, logprobs=tokens, usage=usage)


def serve():
    """Like the real one, it has a child. This one does not even heed SIGTERM."""
    stubborn = "import signal, time; signal.signal(signal.SIGTERM, signal.SIG_IGN); print(flush=True); time.sleep(120)"
    child = subprocess.Popen([sys.executable, "-S", "-c", stubborn], stdout=subprocess.PIPE)
    child.stdout.readline()
    start = {"arguments": sys.argv[1:], "environment": dict(os.environ), "pids": [os.getpid(), child.pid]}
    with Path(os.environ["VLLM_FAKE_STARTS"]).open("a") as starts:
        print(json.dumps(start), file=starts)
    trouble = os.environ.get("VLLM_FAKE_TROUBLE")
    if trouble == "loading":
        sys.exit(OUT_OF_MEMORY)
    crashed = threading.Event()

    def model(call):
        if call.headers["authorization"] != f"Bearer {os.environ['VLLM_API_KEY']}":
            return error(401, "Unauthorized")
        if trouble == "running":
            threading.Timer(0.2, crashed.set).start()
            return error(500, "EngineCore encountered an issue.")
        if trouble == "lost":
            return error(404, "The model does not exist.")
        if "<reply>" in call.text and "chat_template_kwargs" not in call.body:
            return completion("No.", usage={"prompt_tokens": len(call.text.split())})
        old = vllm(ignores=["structured_outputs"])
        return {"old": old, "mistral": mistral, "gpt-oss": gpt_oss}.get(trouble, vllm())(call)

    def option(name):
        return sys.argv[sys.argv.index(name) + 1]

    if trouble != "hang":
        FakeEndpoint(int(option("--port")), **{option("--served-model-name"): model})
    crashed.wait(120)
    sys.exit(OUT_OF_MEMORY)
