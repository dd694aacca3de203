"""A bare loop over the openai SDK, which stores nothing. It imports nothing of Samework's.

python -P sdk_loop.py URL PROMPTS CONNECTIONS TRANSPORT
"""

import asyncio
import json
import sys
from collections.abc import Iterator
from pathlib import Path

import openai

Messages = list[dict[str, str]]
TRANSPORTS = {"httpx": openai.DefaultAsyncHttpxClient, "aiohttp": openai.DefaultAioHttpClient}


def chats(openings: list[Messages], questions: list[str]) -> Iterator[Messages]:
    """Each opening with each question, which shares a message with a persona."""
    for *earlier, last in openings:
        for question in questions:
            if last["role"] == "user":
                yield [*earlier, {"role": "user", "content": f"{last['content']}\n\n{question}"}]
            else:
                yield [*earlier, last, {"role": "user", "content": question}]


async def main(url: str, prompts: str, connections: str, transport: str) -> None:
    async def call_in_turn() -> None:
        for messages in waiting:
            await client.chat.completions.create(messages=messages, **settings)

    settings, openings, questions = json.loads(prompts)
    waiting = chats(openings, questions)
    http = TRANSPORTS[transport](trust_env=False)
    async with openai.AsyncOpenAI(base_url=url, api_key="unused", http_client=http) as client:
        await asyncio.gather(*(call_in_turn() for _ in range(int(connections))))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], Path(sys.argv[2]).read_text(), *sys.argv[3:]))
