"""Markdown as a tree of plain elements. The page builds those, and never parses HTML."""

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

Piece = str | list["Piece"]
"""Text; or a tag, followed by what it holds."""

_TAGS = {
    "heading": "h3",
    "paragraph": "p",
    "bullet_list": "ul",
    "list_item": "li",
    "strong": "strong",
    "em": "em",
}


def pieces(markdown: str) -> list[Piece]:
    """Parse Markdown into a tree. Links, images and HTML stay plain text."""
    reader = MarkdownIt("zero").enable(["heading", "list", "emphasis", "escape"])
    return [_piece(node) for node in SyntaxTreeNode(reader.parse(markdown)).children]


def _piece(node: SyntaxTreeNode) -> Piece:
    if not node.children:
        return node.content if node.token else ""
    return [_TAGS.get(node.type, "span"), *map(_piece, node.children)]
