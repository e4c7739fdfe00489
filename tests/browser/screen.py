"""The explorer as a user meets it: pixels, read-outs and the pointer."""

import io

import numpy as np
from browser.hosts import eventually
from PIL import Image, ImageColor

# Where the leaves begin and end in a plot, in CSS pixels.
LEAVES_LEFT, LEAVES_RIGHT = 46, 8


class Screen:
    def __init__(self, session):
        self.session, self.page = session, session.page
        self.run, self.value = session.run, session.value
        self.handle = self.view("dendrogram").get_by_role("slider")

    def show(self, code, widgets="ex"):
        self.run("clear()")
        self.page.wait_for_selector(".cw", state="detached")
        self.run(f"{code}\nshow({widgets})")
        self.page.wait_for_selector(".cw-plot[aria-busy], .cw [role=table]")
        self.settle()

    def settle(self):
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        self.page.wait_for_function("!document.querySelector('.cw-plot[aria-busy=true]')")

    def view(self, name):
        return self.page.locator(f'[data-view="{name}"]').first

    def plot(self, name):
        return self.view(name) if name == "rail" else self.view(name).locator(".cw-plot").first

    def at(self, name, x, y):
        """A point of a plot on the page. Floats are shares of its size; whole numbers are pixels."""
        self.plot(name).evaluate("plot => plot.scrollIntoView({ block: 'nearest' })")
        box = self.plot(name).bounding_box()
        sizes = (box["width"], box["height"])
        x, y = (v * size if isinstance(v, float) else v % size for v, size in zip((x, y), sizes, strict=True))
        return box["x"] + x, box["y"] + y

    def leaf_x(self, name, position, n):
        width = self.plot(name).bounding_box()["width"]
        return int(LEAVES_LEFT + (position + 0.5) / n * (width - LEAVES_LEFT - LEAVES_RIGHT))

    def drag(self, *points, release=True):
        self.page.mouse.move(*points[0])
        self.page.mouse.down()
        for point in points[1:]:
            self.page.mouse.move(*point, steps=4)
        if release:
            self.page.mouse.up()

    def handle_centre(self):
        self.handle.scroll_into_view_if_needed()
        box = self.handle.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def drag_cut_to(self, k, release=True):
        x, y = self.handle_centre()
        self.drag((x, y), release=False)
        for _ in range(400):
            if self.k == k:
                break
            y += 2 if self.k < k else -2
            self.page.mouse.move(x, y)
        assert self.k == k
        if release:
            self.page.mouse.up()

    @property
    def k(self):
        return int(self.handle.get_attribute("aria-valuenow"))

    def stat(self, name):
        value = self.page.locator(f'[data-stat="{name}"]').first.get_attribute("data-value")
        return None if value is None else float(value)

    def tip(self, name):
        return self.view(name).get_by_role("tooltip").first.inner_text()

    def pixels(self, name):
        self.settle()
        return np.asarray(Image.open(io.BytesIO(self.plot(name).screenshot())).convert("RGB")).astype(int)

    def picture(self, name):
        """Equal for equal canvases. A screenshot also depends on how far the notebook has scrolled."""
        self.settle()
        return hash(
            self.plot(name).locator("canvas").evaluate_all("all => all.map(each => each.toDataURL()).join()")
        )

    def shows_color(self, name, color):
        return (np.abs(self.pixels(name) - ImageColor.getrgb(color)).max(axis=2) < 14).sum() > 12

    def strip_labels(self, colors, n):
        """Each leaf's cluster number, read from the colours of the strip under the tree."""
        pixels = self.pixels("dendrogram")[:, [self.leaf_x("dendrogram", leaf, n) for leaf in range(n)]]
        numbers = sum(
            int(k) * (pixels == ImageColor.getrgb(color)).all(axis=2) for k, color in colors.items()
        )
        return numbers[np.flatnonzero(numbers.all(axis=1))[-1]].tolist()

    def until(self, expression, expected):
        """Wait until the kernel agrees."""

        def check():
            assert self.value(expression) == expected

        eventually(check)
