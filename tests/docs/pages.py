"""The manual's pages, taken apart."""
import re
import textwrap
from collections import namedtuple

from ulna_cli import ROOT

PAGES = [ROOT / "README.md", ROOT / "ARCHITECTURE.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
PIECES = re.compile(rf"{FENCED.pattern}|^#+ ([^\n]*)|(?<=\n\n)((?:    [^\n]*\n)+)", re.M | re.S)

# `place` is a link to the block's section. An indented block's language is "indented".
Block = namedtuple("Block", "page place language text")


def anchor(heading):
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def prose(page):
    return FENCED.sub("", page.read_text())


def anchors(page):
    return {anchor(heading) for heading in re.findall(r"^#+ (.*)", prose(page), re.M)}


def links(page, text):
    """Each relative link in a piece of a page, as a path and an anchor."""
    for target in re.findall(r"\]\(([^)\s]+)\)", text):
        if "://" not in target:
            path, _, name = target.partition("#")
            yield (page.parent / path).resolve() if path else page, name


def blocks(*languages):
    """All blocks in those languages, or in any."""
    for page in PAGES:
        place = page.name
        for language, code, heading, indented in PIECES.findall(page.read_text()):
            language = "indented" if indented else language
            if heading:
                place = f"{page.name}#{anchor(heading)}"
            elif not languages or language in languages:
                yield Block(page, place, language, code or textwrap.dedent(indented))
