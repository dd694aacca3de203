"""Why vLLM ended, from its log. The last line seldom says: it points to a cause further up."""

import re

_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_PREFIX = re.compile(r"^(?:\([^)]*pid=\d+\)\s*)*(?:[A-Z]+ [0-9-]+ [0-9:.]+ \[[^\]]*\])?\s*")
_EXCEPTION = re.compile(r"(?:\[rank\d+\]: )?(?:[\w.]*(?:Error|Exception): \S|vllm(?: serve)?: error: |Value error, )")
_VAGUE = re.compile(r"see (root cause|stack trace) above|validation errors? for|worker ?proc.* failed", re.IGNORECASE)
_LESS_MEMORY = "set a quantization, a shorter context_length or a higher tensor_parallel"
_FIXES = {
    r"less than desired .*memory utilization": "stop what else uses the GPU, or set a lower gpu_memory",
    r"larger than the available kv cache": "set a shorter context_length or a higher gpu_memory",
    r"out of memory|outofmemory|no available memory|ended with signal 9": _LESS_MEMORY,
    r"greater than the derived max_model_len": "set a shorter context_length",
    r"larger than the number of available|divisible by tensor parallel": "set a lower tensor_parallel",
    r"bfloat16 is only supported": "set dtype to float16",
    r"quantization": "set another quantization, or none",
    r"gated repo|401 client error": "accept the model's terms on Hugging Face, and set HF_TOKEN on the GPU worker",
    r"trust_remote_code": "choose a model that needs no code of its own",
    r"no space left": "free some disk space on the GPU worker",
    r"failed to infer device|no cuda gpus|no nvidia driver|libcuda": "run the GPU worker on a machine with a GPU",
    r"address already in use": "resume the audit",
}
_UNKNOWN = "run vllm serve by hand on the GPU worker to see its whole log"


def diagnose(log: str) -> tuple[str, str]:
    """The telling line, and the fix."""
    lines = [text for line in _COLOUR.sub("", log).splitlines() if (text := _PREFIX.sub("", line).strip())]
    errors = [line for line in lines if _EXCEPTION.match(line) and not _VAGUE.search(line)]
    # Lines that report settings name quantization too, so only plain trouble is looked for outside exceptions.
    suspects = errors + [line for line in lines if re.search("out of memory|ended with signal", line, re.IGNORECASE)]
    for line in suspects:
        for pattern, fix in _FIXES.items():
            if re.search(pattern, line, re.IGNORECASE):
                return _short(line), fix
    return _short(errors[-1] if errors else "; ".join(lines[-2:]) or "it wrote nothing"), _UNKNOWN


def _short(line: str) -> str:
    return line[:300].rstrip(".")
