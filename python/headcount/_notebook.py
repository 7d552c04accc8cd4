"""A report's HTML page as the output of a cell."""

import html

# A notebook shows no more rows of a table, whatever the limit.
ROWS_SHOWN = 100
LINE_PIXELS = 30
HEADING_PIXELS = 290
MOST_PIXELS = 900


def framed(page: str, text: str) -> str:
    """The page in a sandboxed frame, so that its styles and script cannot reach the notebook.

    A sandboxed frame cannot be measured, so its height is guessed from the same report as `text`.
    """
    # Without this, a link to a table would load the notebook's own address in the frame.
    page = page.replace("<head>", '<head><base href="about:srcdoc">', 1)
    height = min(HEADING_PIXELS + LINE_PIXELS * text.count("\n"), MOST_PIXELS)
    return (
        '<iframe title="headcount" sandbox="allow-scripts allow-downloads" '
        f'style="width:100%;height:{height}px;border:0;resize:vertical" '
        f'srcdoc="{html.escape(page)}"></iframe>'
    )
