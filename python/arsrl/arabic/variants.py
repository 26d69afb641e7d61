"""Spellings that differ by region, keyboard or software, and not by meaning."""

_ALIKE = str.maketrans("أإآىةؤئ", "ااايهءء")


def loose(letters: str) -> str:
    """Spell a word's bare letters so that its regional and careless spellings are equal.

    Hamza may be missing, ى and ي or ة and ه may stand for each other, and text that was copied from
    a PDF has the two letters of each lam-alef swapped.

    >>> loose("الإسلامية") == loose("اإلسالمية") == loose("الاسلاميه")
    True
    """
    alike = letters.translate(_ALIKE)
    if alike.startswith("اال"):
        alike = f"الا{alike[3:]}"
    article = "ال" if alike.startswith("ال") else ""
    return article + alike.removeprefix(article).replace("لا", "ال")
