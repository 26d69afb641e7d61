"""Questions, where من is "who", though it is nearly always "from" in other sentences."""

from collections.abc import Sequence

from arsrl.arabic.spelling import fold

SOMEONE = "شخص"
_WHO = "من"
_AFTER_FROM = frozenset(fold("أجل حق فضل قبل بعد خلال ثم حيث شأن ضمن بين دون غير حسن").split())
"""Words that could be verbs, but make set phrases with من."""
QUESTION_MARKS = ("؟", "?")
_BEFORE_A_CLAUSE = ("و", "ف", "لكن", ":", '"', "«", "“", "-")
_OTHER_OPENINGS = frozenset(fold("هل أ ماذا لماذا كيف أين متى كم أي ، , :").split())


def asking_who(forms: Sequence[str]) -> int | None:
    """Find the من that opens a question in which no other word could be the one that asks.

    >>> asking_who(["و", "من", "قتل", "الحارس", "؟"]), asking_who(["من", "قتل", "الحارس", "."])
    (1, None)
    """
    end = next((at for at, form in enumerate(forms) if form in QUESTION_MARKS), 0)
    for at in reversed(range(end - 1)):
        if fold(forms[at]) in _OTHER_OPENINGS:
            return None
        opens = all(form in _BEFORE_A_CLAUSE for form in forms[:at]) or forms[at - 1] == ":"
        if forms[at] == _WHO and opens:
            return None if fold(forms[at + 1]) in _AFTER_FROM else at
    return None
