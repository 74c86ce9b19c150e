"""What a parser finds in an HTML file."""

from html.parser import HTMLParser


class Html(HTMLParser):
    def __init__(self, content):
        super().__init__()
        self.elements, self.text, self.isolated_texts = [], "", []
        self.feed(content.decode())

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data
        if self.lasttag == "bdi" and data.strip():
            self.isolated_texts.append(data)

    def all(self, tag):
        return [attributes for name, attributes in self.elements if name == tag]
