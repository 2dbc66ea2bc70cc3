"""A resolved page as the plain Markdown that Jupyter, VS Code and Colab all show."""

import html
import re
import textwrap
from collections.abc import Callable, Iterable

from docutils import nodes
from sphinx.environment import BuildEnvironment
from sphinx.locale import admonitionlabels, get_translation

SPECIAL = re.compile(r"[\\`*\[\]<$|]|(?<![^\W_])_|_(?![^\W_])")
# What would begin a heading, a quotation or a list, at the start of a paragraph.
OPENER = re.compile(r"\A(\d+(?=[.)] )|(?=[#>]|[-+] ))")


def fenced(code: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code}\n{fence}"


def quotation(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())


def formula(node: nodes.Element) -> str:
    """On one line, since Jupyter would take a quotation's `>` for mathematics."""
    tex = " ".join(node.astext().split())
    if isinstance(node.parent.parent, nodes.entry):  # A bar would end the column.
        tex = tex.replace(r"\|", r"\Vert{}").replace("|", r"\vert{}")
    return tex


class Markdown:
    """Call it on a node. A node with no method of its name gives its children.

    `address(reference)` says where a link leads, or None to leave its words alone.
    """

    def __init__(
        self,
        env: BuildEnvironment,
        page: str,
        address: Callable[[nodes.reference], str | None],
    ) -> None:
        self.config, self.address = env.config, address
        self.numbers = env.toc_fignumbers.get(page, {})
        self.section_numbers = env.toc_secnumbers.get(page, {})

    def __call__(self, node: nodes.Node) -> str:
        if isinstance(node, nodes.Text):
            return SPECIAL.sub(r"\\\g<0>", node.astext()).replace("\n", " ")
        assert isinstance(node, nodes.Element)
        if isinstance(node, nodes.Invisible):
            return self.inline(node) if isinstance(node, nodes.target) else ""
        if isinstance(node, nodes.Admonition):
            return self.admonition(node)
        usual = self.inline if isinstance(node, nodes.TextElement) else self.blocks
        return getattr(self, node.tagname, usual)(node)

    def inline(self, node: nodes.Element) -> str:
        return "".join(map(self, node.children))

    def blocks(self, parts: Iterable[nodes.Node] | nodes.Element) -> str:
        children = parts.children if isinstance(parts, nodes.Element) else parts
        return "\n\n".join(filter(None, map(self, children)))

    def number(self, node: nodes.Element, kind: str) -> str:
        known = self.numbers.get(kind, {})
        found = next((known[name] for name in node["ids"] if name in known), ())
        return ".".join(map(str, found))

    def paragraph(self, node: nodes.Element) -> str:
        return OPENER.sub(r"\1\\", self.inline(node).strip())

    def emphasis(self, node: nodes.Element) -> str:
        return f"*{self.inline(node)}*"

    def strong(self, node: nodes.Element) -> str:
        return f"**{self.inline(node)}**"

    term = rubric = strong

    def literal(self, node: nodes.Element) -> str:
        code = node.astext().replace("\n", " ")
        if isinstance(node.parent.parent, nodes.entry):
            code = code.replace("|", r"\|")
        return f"`` {code} ``" if "`" in code else f"`{code}`"

    def literal_block(self, node: nodes.Element) -> str:
        return fenced(node.astext().rstrip(), node.get("language", ""))

    def raw(self, node: nodes.Element) -> str:
        """HTML that the author typed; extensions add scripts, which cannot run."""
        text = node.astext().strip()
        return text if "html" in node["format"] and "<script" not in text else ""

    def transition(self, node: nodes.Element) -> str:
        return "---"

    def reference(self, node: nodes.reference) -> str:
        words, address = self.inline(node), self.address(node)
        return f"[{words}]({address})" if address else words

    number_reference = reference

    def math(self, node: nodes.Element) -> str:
        return f"${formula(node)}$"

    def math_block(self, node: nodes.Element) -> str:
        number = self.number(node, "displaymath") or node.get("number")
        tag = rf" \tag{{{number}}}" if number else ""
        return f"$${formula(node)}{tag}$$"

    def title(self, node: nodes.Element) -> str:
        """A section's heading; the titles of boxes and tables are written with them."""
        depth, section = 0, node.parent
        while isinstance(section, nodes.section):
            depth, section = depth + 1, section.parent
        anchor = f"#{node.parent['ids'][0]}" if depth > 1 else ""
        number = "".join(f"{part}." for part in self.section_numbers.get(anchor) or ())
        return " ".join(filter(None, ["#" * depth, number, self.inline(node)]))

    def caption(self, node: nodes.Element) -> str:
        kind = node.parent.tagname
        if number := self.number(node.parent, kind):
            name = self.config.numfig_format[kind] % number
            return f"**{name}** {self.inline(node)}"
        return self.inline(node)

    def block_quote(self, node: nodes.Element) -> str:
        return quotation(self.blocks(node))

    def admonition(self, node: nodes.Element) -> str:
        body, title = list(node.children), ""
        if isinstance(body[0], nodes.title):
            title = self.inline(body.pop(0)).strip()
        if "realtype" in node:
            number = self.number(node, node["countertype"])
            kind = get_translation("proof")(node["realtype"].title())
            title = " ".join(filter(None, [str(kind), number, title]))
        elif node.tagname == "proof_node":  # It only wraps its box.
            return self.blocks(node)
        elif node.tagname != "admonition":
            title = str(admonitionlabels.get(node.tagname, node.tagname.title()))
        if "dropdown" in node["classes"]:
            summary = f"<summary><b>{html.escape(node[0].astext())}</b></summary>"
            parts = node.findall(nodes.Element)
            labels = " ".join(label for part in parts for label in part["ids"])
            fold = f'<details data-labels="{labels}">'
            return f"{fold}{summary}\n\n{self.blocks(body)}\n\n</details>"
        if not title:
            return re.sub(r"\A\w+\.", r"*\g<0>*", self.blocks(body))
        return quotation(f"**{title}**\n\n{self.blocks(body)}")

    def bullet_list(self, node: nodes.Element) -> str:
        items = []
        for count, item in enumerate(node.children, start=node.get("start", 1)):
            mark = "- " if node.tagname == "bullet_list" else f"{count}. "
            items.append(mark + textwrap.indent(self(item), " " * len(mark)).lstrip())
        return ("\n\n" if any("\n" in item for item in items) else "\n").join(items)

    enumerated_list = bullet_list

    def table(self, node: nodes.Element) -> str:
        rows = [[self(entry) for entry in row] for row in node.findall(nodes.row)]
        rules = [
            "--:" if "text-right" in entry["classes"] else ":--"
            for entry in node.next_node(nodes.row).findall(nodes.entry)
        ]
        lines = [f"| {' | '.join(row)} |" for row in [rows[0], rules, *rows[1:]]]
        caption = self.caption(node[0]) if isinstance(node[0], nodes.title) else ""
        return "\n".join([caption, "", *lines]).strip()
