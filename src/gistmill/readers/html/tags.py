"""What HTML's tags mean for the structure of a text, in a page or within Markdown."""

from gistmill.document import Role

ROLE_OF_TAG = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), Role.HEADING),
    **dict.fromkeys(("caption", "figcaption", "pre"), Role.ASIDE),
    "li": Role.ITEM,
}
BLOCK_TAGS = frozenset(ROLE_OF_TAG).union(
    """address article aside blockquote body center dd details div dl dt fieldset figure footer
    form header hgroup hr legend main menu nav ol p section summary table td th tr ul""".split()
)
