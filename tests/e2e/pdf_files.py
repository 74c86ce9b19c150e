"""Writes small PDF files, object by object, with what each test needs in them."""

import zlib
from pathlib import Path


class Pdf:
    CATALOG, PAGE_TREE = "1 0 R", "2 0 R"

    def __init__(self):
        self.objects = [b"", b""]
        self.pages = []
        self.named = []
        self.states = ""
        self.font = self.add("/Type /Font /Subtype /Type1 /BaseFont /Helvetica")
        self.fonts = {"F": self.font}
        self.other_resources = ""

    def reserve(self, count):
        """References to objects that are added later, with `into`."""
        self.objects += count * [b"null"]
        return [f"{n + 1} 0 R" for n in range(len(self.objects) - count, len(self.objects))]

    def add(self, entries, stream=None, into=None):
        """Adds a dictionary or a stream, and returns a reference to it."""
        if stream is None:
            body = f"<< {entries} >>".encode()
        else:
            head = f"<< {entries} /Length {len(stream)} >>\nstream\n"
            body = head.encode() + stream + b"\nendstream"
        reference = into or self.reserve(1)[0]
        self.objects[int(reference.split()[0]) - 1] = body
        return reference

    def resources(self):
        named = f"/XObject << {' '.join(self.named)} >> /ExtGState << {self.states} >>"
        fonts = " ".join(f"/{name} {font}" for name, font in self.fonts.items())
        return f"/Resources << /Font << {fonts} >> {named} {self.other_resources} >>"

    def add_font(self, entries, meanings=None):
        """Returns its name. `meanings` gives the text that the file states for each letter."""
        if meanings:
            pairs = [
                f"<{ord(c):02x}> <{to.encode('utf-16-be').hex()}>" for c, to in meanings.items()
            ]
            table = f"1 begincodespacerange <00> <ff> endcodespacerange {len(pairs)} beginbfchar "
            entries += " /ToUnicode " + self.add("", f"{table}{' '.join(pairs)} endbfchar".encode())
        name = f"F{len(self.fonts)}"
        self.fonts[name] = self.add(f"/Type /Font {entries}")
        return name

    def form(self, size, content, entries=""):
        box = f"/BBox [0 0 {size[0]} {size[1]}]"
        return self.add(f"/Subtype /Form {box} {self.resources()} {entries}", content.encode())

    def picture(self, size, data, entries):
        shape = f"/Width {size[0]} /Height {size[1]} /BitsPerComponent 8 /ColorSpace /DeviceGray"
        return self.add(f"/Subtype /Image {shape} {entries}", data)

    def grey(self, picture, entries=""):
        data = zlib.compress(picture.tobytes())
        return self.picture(picture.size, data, f"/Filter /FlateDecode {entries}")

    def draw(self, reference, scale, at=(0, 0)):
        """The operators that draw a picture at a size, or a form at a scale."""
        name = f"/X{reference.split()[0]}"
        self.named.append(f"{name} {reference}")
        return f"q {scale[0]} 0 0 {scale[1]} {at[0]} {at[1]} cm {name} Do Q "

    def page(self, size, content="", entries="", into=None):
        contents = self.add("", content.encode())
        self.pages.append(
            self.add(
                f"/Type /Page /Parent {self.PAGE_TREE} /MediaBox [0 0 {size[0]} {size[1]}] "
                f"/Contents {contents} {self.resources()} {entries}",
                into=into,
            )
        )
        self.named.clear()

    def scan(self, picture, dpi, entries=""):
        size = points(picture.size, dpi)
        self.page(size, self.draw(self.grey(picture), size), entries)

    def save(self, path, catalog="", trailer="", tree=""):
        kids = f"/Kids [{' '.join(self.pages)}] /Count {len(self.pages)}"
        self.objects[0] = f"<< /Type /Catalog /Pages {self.PAGE_TREE} {catalog} >>".encode()
        self.objects[1] = f"<< /Type /Pages {kids} {tree} >>".encode()
        content = bytearray(b"%PDF-1.7\n")
        index = f"xref\n0 {len(self.objects) + 1}\n0000000000 65535 f \n"
        for number, body in enumerate(self.objects, 1):
            index += f"{len(content):010} 00000 n \n"
            content += b"%d 0 obj\n%b\nendobj\n" % (number, body)
        trailer = f"trailer\n<< /Size {len(self.objects) + 1} /Root {self.CATALOG} {trailer} >>\n"
        content += f"{index}{trailer}startxref\n{len(content)}\n%%EOF\n".encode()
        Path(path).write_bytes(content)
        return Path(path)


def points(pixels, dpi):
    return tuple(round(count * 72 / dpi, 3) for count in pixels)


def text(words, at=(6, 8), mode=0, font="F"):
    return f"BT /{font} 10 Tf {mode} Tr {at[0]} {at[1]} Td ({words}) Tj ET "
