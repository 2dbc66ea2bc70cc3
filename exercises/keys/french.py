"""The checks' sentences in French, written by a language model. `{}` is a blank."""

# ruff: noqa: E501
SENTENCES = {
    ": right.": " : juste.",
    ": wrong.": " : faux.",
    ": not attempted.": " : pas de réponse.",
    "Hint:": "Indication :",
}
