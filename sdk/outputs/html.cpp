// A page to look at: each picture with its boxes, beside its lines and their scores.
#include "sdk/inputs/orientation.h"
#include "sdk/outputs/append.h"
#include "sdk/outputs/base64.h"
#include "sdk/outputs/text_document.h"
#include "sdk/outputs/unicode.h"

namespace ocrc::sdk {
namespace {

constexpr const char* kOpening = R"(<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>ocrc</title>
<style>
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { margin: 1em }
h2 { font-size: 1.1em; overflow-wrap: anywhere }
small, li::marker, data { color: GrayText; font-weight: normal }
section > div { display: flex; flex-wrap: wrap; gap: 1em; align-items: flex-start }
figure { flex: 3 1 20em; position: relative; margin: 0; outline: 1px solid #8886 }
img, svg { display: block; width: 100%; height: auto }
svg { position: absolute; inset: 0; height: 100% }
polygon { fill: var(--tone); fill-opacity: .08; stroke: var(--tone); vector-effect: non-scaling-stroke }
polygon.on { fill-opacity: .35 }
ol { flex: 2 1 16em; position: sticky; top: 0; max-height: 100vh; overflow: auto; margin: 0;
     padding-left: 3.5em }
li { padding: 0 .5em; border-left: 3px solid var(--tone); white-space: pre-wrap }
li.on { background: #8884 }
data { float: right; margin-left: 1em; user-select: none }
.sure { --tone: #1a7fd4 } .fair { --tone: #e69500 } .weak { --tone: #e0245e }
.unread { --tone: #888 }
</style>
<script>
// A box and its line light up together; a click on one brings the other into view.
function partners(event) {
  const own = event.target.closest("polygon, li");
  if (!own) return [];
  const others = own.closest("section").querySelector(own.matches("li") ? "svg" : "ol");
  return [own, others.children[[...own.parentNode.children].indexOf(own)]];
}
onmouseover = onmouseout = event =>
  partners(event).forEach(one => one.classList.toggle("on", event.type == "mouseover"));
onclick = event => partners(event)[1]?.scrollIntoView({block: "nearest"});
</script>
</head>
<body>
)";

const char* tone_of(float score) {
  if (score >= 0.9F) return "sure";
  return score >= 0.75F ? "fair" : "weak";
}

// The picture has no EXIF, so the page turns it: about its centre, which is the figure's.
std::string upright_style(int orientation, const Page& page) {
  constexpr const char* kUpright[] = {"-1,0,0,1", "-1,0,0,-1", "1,0,0,-1", "0,1,1,0",
                                      "0,1,-1,0", "0,-1,-1,0", "0,-1,1,0"};
  if (orientation == 1) return "";
  return std::format(R"( style="position:absolute;left:50%;top:50%;width:{:.4f}%;)"
                     R"css(transform:translate(-50%,-50%) matrix({},0,0)")css",
                     swaps_axes(orientation) ? 100.0 * page.height / page.width : 100,
                     kUpright[orientation - 2]);
}

std::string page_section(const Page& page, const PageTree& /*tree*/) {
  std::string boxes;
  std::string items;
  const auto add_box = [&](const char* tone, const Quad& box, const std::string& title) {
    append(boxes, R"(<polygon class="{}" points=")", tone);
    for (const ocrc_point corner : box) append(boxes, "{:.1f},{:.1f} ", corner.x, corner.y);
    append(boxes, "\"><title>{}</title></polygon>\n", title);
  };
  for (const Line& line : page.lines) {
    const std::string text = markup_escaped(line.text);
    add_box(tone_of(line.score), line.box, std::format("{} ({:.3f})", text, line.score));
    append(items, "<li class=\"{0}\"><data value=\"{1:.3f}\">{1:.3f}</data><bdi>{2}</bdi></li>\n",
           tone_of(line.score), line.score, text);
  }
  for (const UnreadLine& line : page.unread) {
    const std::string remark = "not read: " + markup_escaped(line.tag());
    add_box("unread", line.box, remark);
    append(items, "<li class=\"unread\"><small>{}</small></li>\n", remark);
  }

  const StoredPicture picture = page.picture();
  std::string html;
  append(html, "<section>\n<h2><bdi>{}</bdi> <small>page {}, {}&times;{}, {} line{}</small></h2>\n",
         markup_escaped(page.file), page.number, page.width, page.height, page.lines.size(),
         page.lines.size() == 1 ? "" : "s");
  append(html, R"(<div><figure style="max-width:{}px;aspect-ratio:{}/{}">)", 2 * page.width,
         page.width, page.height);
  const bool sideways = swaps_axes(picture.orientation);
  append(html, R"(<img alt="" loading="lazy" width="{}" height="{}"{} src="data:image/{};base64,)",
         sideways ? page.height : page.width, sideways ? page.width : page.height,
         upright_style(picture.orientation, page),
         picture.encoding == Encoding::kJpeg ? "jpeg" : "png");
  append_base64(html, picture.bytes);
  append(html, "\">\n<svg viewBox=\"0 0 {} {}\">\n{}</svg></figure>\n", page.width, page.height,
         boxes);
  append(html, "<ol>\n{}</ol></div>\n</section>\n", items);
  return html;
}

}  // namespace

TextDocument html() {
  return {.opening = kOpening, .page = page_section, .closing = "</body>\n</html>\n"};
}

}  // namespace ocrc::sdk
