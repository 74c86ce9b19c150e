"""A PDF with all that a file can hold besides its pictures, and what pypdf finds of that."""

from pdf_files import Pdf, text
from pdf_readers import parsed
from PIL import Image

SIZE = (200, 100)
STANDARD = b'<rdf:Description pdfaid:part="2" pdfaid:conformance="B"/>'


def rich_pdf(path, mark, claim=STANDARD):
    """Two scans around a typed page. `mark` is in every value, and in no name."""
    pdf = Pdf()
    first, typed, last, outlines, structure, top, heading, group = pdf.reserve(8)
    layer = pdf.add(f"/Type /OCG /Name (layer {mark})")

    def link(target):
        return pdf.add(f"/Subtype /Link /Rect [0 0 9 9] /Border [0 0 0] {target}")

    def field(page, entries):
        shown = pdf.form((50, 20), "0 0 9 9 re f")
        place = f"/Subtype /Widget /Rect [100 70 150 90] /F 4 /P {page} /AP << /N {shown} >>"
        return pdf.add(f"{place} /FT /Tx {entries}")

    def scan(number):
        picture = Image.linear_gradient("L").resize(SIZE).rotate(number + ord(mark))
        return f"/Figure << /MCID 0 >> BDC {pdf.draw(pdf.grey(picture), SIZE)} EMC "

    total = field(first, f"/T (total) /V (sum {mark})")
    street = field(last, f"/T (street) /V (road {mark}) /Parent {group}")
    pdf.add(f"/T (address) /Kids [{street}]", into=group)
    links = [link("/Dest (end)"), link("/A << /S /GoTo /D /old >>"), link(f"/Dest [{typed} /Fit]")]
    hidden = pdf.form((50, 50), "0 0 50 50 re f", f"/OC {layer}")
    pdf.page(SIZE, scan(0), f"/StructParents 0 /Annots [{' '.join(links)} {total}]", into=first)
    pdf.page(SIZE, text("typed") + pdf.draw(hidden, (1, 1), (99, 0)), into=typed)
    pdf.page(SIZE, scan(40), f"/StructParents 1 /Annots [{street}]", into=last)

    tags = [
        pdf.add(f"/S /Scan /P {top} /Pg {page} /K 0 /Alt ({name} {mark})")
        for page, name in [(first, "front"), (last, "back")]
    ]
    pdf.add(f"/S /Document /P {structure} /K [{' '.join(tags)}]", into=top)
    parents = f"/ParentTree << /Nums [0 [{tags[0]}] 1 [{tags[1]}]] >>"
    pdf.add(f"/Type /StructTreeRoot /K {top} {parents} /RoleMap <</Scan /Figure>>", into=structure)
    child = pdf.add(f"/Title (end {mark}) /Parent {heading} /Dest (end)")
    below = f"/First {child} /Last {child} /Count 1"
    pdf.add(f"/Title (start {mark}) /Parent {outlines} /Dest [{first} /Fit] {below}", into=heading)
    pdf.add(f"/First {heading} /Last {heading} /Count 2", into=outlines)
    attached = pdf.add("/Type /EmbeddedFile", f"data {mark}".encode())
    xmp = pdf.add("/Type /Metadata /Subtype /XML", claim + mark.encode())
    return pdf.save(
        path,
        f"""/Outlines {outlines} /StructTreeRoot {structure} /MarkInfo << /Marked true >>
        /Metadata {xmp} /Dests {pdf.add(f"/old [{last} /Fit]")}
        /Names << /Dests << /Names [(end) [{last} /Fit]] >> /EmbeddedFiles << /Names
            [(a.txt) << /Type /Filespec /F (a.txt) /EF << /F {attached} >> >>] >> >>
        /PageLabels << /Nums [0 << /S /r >> 1 << /S /D /P ({mark}-) >>] >>
        /AcroForm << /Fields [{total} {group}] /DA (/F 9 Tf) /DR << /Font << /F {pdf.font} >> >> >>
        /OCProperties << /OCGs [{layer}] /D << /BaseState /ON /OFF [{layer}] >> >>""",
        f"/Info {pdf.add(f'/Title (title {mark})')}",
    )


def holdings(path):
    """Pages count from 0."""
    pdf = parsed(path)
    root = pdf.root_object
    numbers = {page.indirect_reference.idnum: i for i, page in enumerate(pdf.pages)}

    def pairs(tree, kind):
        flat = [item.get_object() for item in tree[kind]]
        return dict(zip(flat[::2], flat[1::2], strict=True))

    named = pairs(root["/Names"]["/Dests"], "/Names") | dict(root["/Dests"])

    def target(link):
        place = link["/Dest"] if "/Dest" in link else link["/A"]["/D"]
        return numbers[(named[place] if isinstance(place, str) else place)[0].idnum]

    def bookmarks(node, key="/First"):
        if key not in node:
            return []
        item = node[key]
        own = (item["/Title"], target(item) if "/Dest" in item else None, *bookmarks(item))
        return [own, *bookmarks(item, "/Next")]

    structure = root["/StructTreeRoot"]
    parents = pairs(structure["/ParentTree"], "/Nums")
    tags = [
        parents[p["/StructParents"]][0].get_object() for p in pdf.pages if "/StructParents" in p
    ]
    assert all(tag["/P"]["/P"] == structure for tag in tags)
    annotations = [one.get_object() for page in pdf.pages for one in page.get("/Annots", [])]
    return {
        "links": [target(one) for one in annotations if one["/Subtype"] == "/Link"],
        "bookmarks": bookmarks(root["/Outlines"]),
        "labels": pdf.page_labels,
        "attachments": sorted(file.content for file in pdf.attachment_list),
        "fields": {name: one["/V"] for name, one in pdf.get_fields().items() if "/V" in one},
        "layers off": [one["/Name"] for one in root["/OCProperties"]["/D"]["/OFF"]],
        "tags": [
            (tag["/Alt"], structure["/RoleMap"][tag["/S"]], numbers[tag.raw_get("/Pg").idnum])
            for tag in tags
        ],
        "title": pdf.metadata.title,
        "xmp": root["/Metadata"].get_data() if "/Metadata" in root else None,
    }
