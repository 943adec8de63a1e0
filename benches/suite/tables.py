"""Tables in Markdown, as the docs have them."""


def heading(*titles):
    print(f"\n| {' | '.join(titles)} |\n|---|{'--:|' * (len(titles) - 1)}")


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def milliseconds(seconds):
    return f"{seconds * 1000:,.0f} ms"
