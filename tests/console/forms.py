"""Reads a page's form as a browser would, to send it back."""

from html.parser import HTMLParser


class Page(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.values, self.boxes, self.faults = {}, {}, {}
        self._into = self._control = None
        self.feed(response.text)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name = given.get("name")
        if given.get("type") in ("checkbox", "radio"):
            self.boxes[name] = given.get("value", "on")
            if "checked" in given:
                self.values[name] = self.boxes[name]
        elif tag in ("input", "textarea", "select"):
            self.values[name], self._control = given.get("value", ""), name
            self._into = {"textarea": self.values}.get(tag)
        elif tag == "option" and "selected" in given:
            self.values[self._control] = given.get("value", "")
            self._into = None if "value" in given else self.values
        elif given.get("id", "").endswith(":note"):
            self._control = given["id"].removesuffix(":note")
        elif given.get("class") == "fault text":
            self._into = self.faults

    def handle_data(self, text):
        if self._into is not None:
            self._into[self._control] = text.removeprefix("\n")

    def handle_endtag(self, tag):
        self._into = None


def submit(client, section, changes=(), to=""):
    values = Page(client.get(f"/settings/{section}")).values
    return client.post(f"/settings/{section}{to}", data=values | dict(changes))
