"""The layout of a drawn tree."""

from prunecv.worked.figures import Diagram


def lay_out(figure: Diagram) -> dict[str, object]:
    """Leaves take equal slots from left to right, and a parent stands midway over its children."""
    boxes = figure.boxes
    children: list[list[int]] = [[] for _ in boxes]
    depths, spans, starts = [0] * len(boxes), [1] * len(boxes), [0] * len(boxes)
    for at, box in enumerate(boxes):
        if box.parent is not None:
            children[box.parent].append(at)
            depths[at] = depths[box.parent] + 1
    for at in reversed(range(len(boxes))):
        spans[at] = sum(spans[child] for child in children[at]) or 1
    for at, own in enumerate(children):
        for order, child in enumerate(own):
            starts[child] = starts[at] + sum(spans[sibling] for sibling in own[:order])
    centres = [start + 0.5 for start in starts]
    for at in reversed(range(len(boxes))):
        if children[at]:
            centres[at] = (centres[children[at][0]] + centres[children[at][-1]]) / 2
    widths = [14 + round(7.2 * max(map(len, box.lines))) for box in boxes]
    tallest = 8 + 17 * max(len(box.lines) for box in boxes)
    places = [
        (
            round(100 * centre / spans[0], 2),
            2 + depth * (tallest + 30),
            width,
            8 + 17 * len(box.lines),
        )
        for box, centre, depth, width in zip(boxes, centres, depths, widths, strict=True)
    ]
    return {
        "places": places,
        "least_width": spans[0] * (max(widths) + 4),
        "height": max(depths) * (tallest + 30) + tallest + 4,
    }
