"""Finds and changes the names that a C file declares for itself. It knows this project's style."""
import re
from functools import cache
from typing import Iterator, NamedTuple

TOKEN = re.compile(r"""/\*.*?\*/|//[^\n]*|^\#include[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
                   r"|\.?\d[\w.]*|\w+|->|\S", re.M | re.S)
DIRECTIVE = re.compile(r"^#(?:.*\\\n)*.*", re.M)
MACRO = re.compile(r"^#define (\w+)\((.*?)\)((?:.*\\\n)*.*)", re.M)
AGGREGATES = ("struct", "union", "enum")
NOT_DECLARED = {"void", "bool", "static_assert"}
INTERNAL = {"static", "typedef", "WIDE_INLINE", "WIDE_APART"}

Argument = tuple[str, int]  # What is called, and the argument's place.


class Word(NamedTuple):
    text: str
    start: int
    before: str
    after: str
    brackets: tuple[str, ...]  # Those open around it. The brace of an aggregate is its keyword.
    argument: Argument
    function_pointer: bool  # As in (*name)


@cache
def words(code: str) -> list[Word]:
    tokens = [match for match in TOKEN.finditer(code) if not match[0].startswith(("/*", "//"))]
    texts = ["", ""] + [match[0] for match in tokens] + [""]
    found = []
    brackets: tuple[str, ...] = ()
    arguments = [("", 0)]
    for index, match in enumerate(tokens):
        earlier, before, text, after = texts[index:index + 4]
        if text in (")", "]", "}"):
            brackets = brackets[:-1]
            arguments.pop()
        found.append(Word(text, match.start(), before, after, brackets, arguments[-1],
                          (earlier, before, after) == ("(", "*", ")")))
        if text in ("(", "[", "{"):
            keywords = [word for word in (earlier, before) if word in AGGREGATES and text == "{"]
            brackets += (keywords[0] if keywords else text,)
            arguments.append((before, 0))
        elif text == ",":
            arguments[-1] = (arguments[-1][0], arguments[-1][1] + 1)
    return found


def declarations(code: str) -> Iterator[tuple[str, bool]]:
    """Each name declared at file scope, and whether its declaration says that it is internal."""
    internal = in_value = False
    for word in words(DIRECTIVE.sub("", code)):
        if word.brackets == ("enum",) and word.before in ("{", ","):
            yield word.text, True
        elif word.brackets == ("(",) and word.function_pointer and not in_value:
            yield word.text, internal
        elif word.brackets:
            continue
        elif word.text in ("=", ","):
            in_value = word.text == "="
        elif word.text == ";" or (word.text == "{" and word.before == ")" and not in_value):
            internal = in_value = False
        elif word.text in INTERNAL:
            internal = True
        elif word.before in AGGREGATES and word.after == "{":
            yield word.text, internal
        elif word.after in ("(", "[", "=", ",", ";") and not in_value:
            if not (word.after == "(" and (word.text.isupper() or word.text in NOT_DECLARED)):
                yield word.text, internal


@cache
def file_scope_names(code: str) -> frozenset[str]:
    """The functions, variables, types and enumerators that no other file can link to."""
    return frozenset(name for name, internal in declarations(code)
                     if re.fullmatch(r"[A-Za-z]\w*", name)
                     and (internal or not name.startswith("ulna_")))


def is_member(word: Word, member_arguments: set[Argument]) -> bool:
    if word.before in (".", "->") or word.argument in member_arguments | {("offsetof", 1)}:
        return True
    if word.brackets[-2:] in (("struct", "("), ("union", "(")):
        return word.function_pointer
    return word.brackets[-1:] in (("struct",), ("union",)) and word.after in (";", ",", "[", ":")


def find_member_arguments(code: str) -> set[Argument]:
    """The arguments that the file's macros use as names of members."""
    found: set[Argument] = set()
    for macro, parameters, body in MACRO.findall(code):
        members = {word.text for word in words(body) if is_member(word, found)}
        found |= {(macro, place) for place, name in enumerate(re.findall(r"\w+", parameters))
                  if name in members}
    return found


def rename(code: str, names: dict[str, str], member_arguments: set[Argument]) -> str:
    """Leaves comments, strings and the members of structures as they are."""
    pieces, end = [], 0
    for word in words(code):
        if word.text in names and not is_member(word, member_arguments):
            pieces += [code[end:word.start], names[word.text]]
            end = word.start + len(word.text)
    return "".join(pieces) + code[end:]
