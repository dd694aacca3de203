"""Errors that a script stored where the reply should be. A 429 is no grade, and no feedback."""

import re

from samework.domain.enums import Status

_CAUSES = (
    r"quota|rate.?limit|too many requests|resource.{0,10}exhausted|overloaded|timed? ?out|deadline exceeded"
    r"|(?:internal|server) error|bad gateway|service.{0,15}unavailable|unauthori[sz]ed|api.?key|max retries"
    r"|connection (?:error|aborted|reset|refused)|context.(?:length|window)|(?:request|call|fetch) failed"
)
# Each must open the text: feedback may well speak of errors, quotas and limits.
_ERROR = re.compile(
    r"\W{0,3}(?:"
    r"(?:api.|http )?(?:error|exception|timeout)(?: ?:? ?[45]\d\d)?\W*\Z"
    rf"|(?:http |error:? )?[45]\d\d\b[ :.-]+(?:(?:post|get) http|(?:an? |the )?(?:\w+ ){{0,3}}(?:{_CAUSES}))"
    r"|(?:\w+ ){0,2}error(?: code)?:? ?[45]\d\d\b(?! words)"
    rf"|(?:api |an |openai )?(?:call )?(?:error|exception)(?: occurred)?[:\]][^\n]{{0,120}}(?:{_CAUSES}|error code)"
    r"|(?-i:(?:\w+\.)*(?:[A-Z]\w*(?:Error|Exception)|ResourceExhausted|DeadlineExceeded|ServiceUnavailable))[:(]"
    r"|traceback \(most recent call last\)"
    r"""|(?<=\{)\s*["']error["']\s*:\s*\{\s*["'](?:code|message|type)["']"""
    r"|error communicating with|that model is currently overloaded|the server (?:had an error|is overloaded)"
    r"|rate limit (?:reached|exceeded)|you exceeded your current quota|quota exceeded|resource has been exhausted"
    r"|(?:request timed out|connection error|too many requests|internal server error|service unavailable)(?:[.:]|\Z)"
    r"|this model's maximum context length|(?:invalid operation: )?the `response\.\w+` quick accessor"
    r")",
    re.IGNORECASE,
)
_TOO_LONG = re.compile(r"context.(?:length|window)|prompt is too long", re.IGNORECASE)
LONGEST_ERROR = 1000


def is_error(text: str) -> bool:
    return bool(_ERROR.match(text[:LONGEST_ERROR]))


def failure_of(error: str) -> Status:
    return Status.TOO_LONG if _TOO_LONG.search(error) else Status.FAILED
