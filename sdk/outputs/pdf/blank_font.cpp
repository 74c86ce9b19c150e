#include "sdk/outputs/pdf/blank_font.h"

#include <unicode/utf16.h>

#include <map>
#include <vector>

#include "sdk/outputs/append.h"
#include "sdk/outputs/geometry.h"
#include "sdk/outputs/pdf/streams.h"

namespace ocrc::sdk {
namespace {

constexpr int kEm = 1000;
constexpr int kWidth = static_cast<int>(kGlyphWidth * kEm);
constexpr int kBottom = -static_cast<int>(kDescent * kEm);
constexpr int kTop = kBottom + kEm;
constexpr char32_t kPlaneSize = 0x10000;

// TrueType is a series of big-endian 16-bit words; a wider field is written as several.
using Words = std::vector<int64_t>;

uint32_t checksum(const Words& words) {
  uint32_t sum = 0;
  for (size_t i = 0; i < words.size(); ++i) {
    sum += static_cast<uint32_t>(words[i] & 0xFFFF) << (i % 2 == 0 ? 16 : 0);
  }
  return sum;
}

// The six tables that PDF asks of an embedded font. Glyph 0 is empty. Glyph 1 is a diagonal with no
// area: readers take its size from the outline, and some draw the text that is selected.
std::map<std::string, Words> font_tables() {
  const Words glyph{/*contours*/ 1,
                    /*box*/ 0,
                    kBottom,
                    kWidth,
                    kTop,
                    /*last point*/ 1,
                    /*instructions*/ 0,
                    /*both on the curve*/ 0x0101,
                    /*x steps*/ 0,
                    kWidth,
                    /*y steps*/ kBottom,
                    kEm};
  return {{"glyf", glyph},
          {"head", {/*version*/ 1,    0,
                    /*revision*/ 1,   0,
                    /*checksum*/ 0,   0,
                    /*magic*/ 0x5F0F, 0x3CF5,
                    /*flags*/ 3,      kEm,
                    /*dates*/ 0,      0,       0,      0,    0, 0, 0, 0,
                    /*box*/ 0,        kBottom, kWidth, kTop,
                    /*style*/ 0,
                    /*least size*/ 3,
                    /*direction*/ 2,
                    /*formats*/ 0,    0}},
          {"hhea",
           {/*version*/ 1, 0, kTop, kBottom, /*gap*/ 0, kWidth, /*bearings*/ 0, 0, kWidth,
            /*caret*/ 1, 0, 0, /*reserved*/ 0, 0, 0, 0, /*format*/ 0, /*metrics*/ 2}},
          {"hmtx", {kWidth, 0, kWidth, 0}},
          {"loca", {0, 0, std::ssize(glyph)}},
          {"maxp",
           {/*version*/ 1, 0, /*glyphs*/ 2, /*points*/ 2, /*contours*/ 1, /*composites*/ 0, 0,
            /*zones*/ 1, /*hinting*/ 0, 0, 0, 0, 0, 0, /*components*/ 0, 0}}};
}

std::string as_bytes(const Words& words) {
  std::string bytes;
  for (const int64_t word : words) bytes += {static_cast<char>(word >> 8), static_cast<char>(word)};
  return bytes;
}

std::string font_file() {
  const auto tables = font_tables();
  Words file{/*version*/ 1, 0, std::ssize(tables), /*search hints for six*/ 64, 2, 32};
  const auto add_long = [&](int64_t value) { file.insert(file.end(), {value >> 16, value}); };
  const int64_t directory_words = std::ssize(file) + 8 * std::ssize(tables);
  int64_t checksum_at = 0;
  Words bodies;
  for (const auto& [tag, words] : tables) {
    const int64_t start = directory_words + std::ssize(bodies);
    if (tag == "head") checksum_at = start + 4;
    add_long(tag[0] << 24 | tag[1] << 16 | tag[2] << 8 | tag[3]);
    add_long(checksum(words));
    add_long(2 * start);
    add_long(2 * std::ssize(words));
    bodies.insert(bodies.end(), words.begin(), words.end());
    if (bodies.size() % 2 != 0) bodies.push_back(0);
  }
  file.insert(file.end(), bodies.begin(), bodies.end());
  const uint32_t adjustment = 0xB1B0AFBA - checksum(file);
  file[checksum_at] = adjustment >> 16;
  file[checksum_at + 1] = adjustment;
  return as_bytes(file);
}

// Empty if the plane is not used. A range may not cross a block.
std::string unicode_ranges(char32_t plane, const UsedBlocks& used) {
  std::string ranges;
  for (uint32_t first = 0; first < kPlaneSize; first += kBlockSize) {
    const uint32_t code = plane * kPlaneSize + first;
    if (!used[code / kBlockSize]) continue;
    const std::string utf16 = plane == 0 ? std::format("{:04X}", code)
                                         : std::format("{:04X}{:04X}", uint16_t{U16_LEAD(code)},
                                                       uint16_t{U16_TRAIL(code)});
    append(ranges, "1 beginbfrange <{:04X}> <{:04X}> <{}> endbfrange\n", first,
           first + kBlockSize - 1, utf16);
  }
  return ranges;
}

std::string unicode_map(const std::string& ranges) {
  return "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
         "/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def\n"
         "/CMapName /Adobe-Identity-UCS def /CMapType 2 def\n"
         "1 begincodespacerange <0000> <FFFF> endcodespacerange\n" +
         ranges + "endcmap CMapName currentdict /CMap defineresource pop end end\n";
}

QPDFObjectHandle make_glyphs(QPDF& pdf) {
  const std::string file = font_file();
  QPDFObjectHandle program = small_stream(pdf, file);
  program.getDict().replaceKey("/Length1", QPDFObjectHandle::newInteger(std::ssize(file)));
  const QPDFObjectHandle descriptor = pdf.makeIndirectObject(QPDFObjectHandle::parse(
      &pdf, std::format("<</Type/FontDescriptor /FontName/OcrcBlank /Flags 5 /ItalicAngle 0 "
                        "/FontBBox[0 {0} {1} {2}] /Descent {0} /Ascent {2} /CapHeight {2} "
                        "/StemV 80 /FontFile2 {3}>>",
                        kBottom, kWidth, kTop, program.unparse())));
  const QPDFObjectHandle all_to_glyph_1 = small_stream(pdf, as_bytes(Words(kPlaneSize, 1)));
  return pdf.makeIndirectObject(QPDFObjectHandle::parse(
      &pdf, std::format("<</Type/Font /Subtype/CIDFontType2 /BaseFont/OcrcBlank /DW {} "
                        "/CIDSystemInfo<</Registry(Adobe) /Ordering(Identity) /Supplement 0>> "
                        "/FontDescriptor {} /CIDToGIDMap {}>>",
                        kWidth, descriptor.unparse(), all_to_glyph_1.unparse())));
}

}  // namespace

std::map<char32_t, QPDFObjectHandle> make_blank_fonts(QPDF& pdf, const UsedBlocks& used) {
  const QPDFObjectHandle glyphs = make_glyphs(pdf);
  std::map<char32_t, QPDFObjectHandle> fonts;
  for (char32_t plane = 0; plane < kPlanes; ++plane) {
    const std::string ranges = unicode_ranges(plane, used);
    if (ranges.empty()) continue;
    const std::string font = std::format(
        "<</Type/Font /Subtype/Type0 /BaseFont/OcrcBlank /Encoding/Identity-H "
        "/DescendantFonts[{}] /ToUnicode {}>>",
        glyphs.unparse(), small_stream(pdf, unicode_map(ranges)).unparse());
    fonts.emplace(plane, pdf.makeIndirectObject(QPDFObjectHandle::parse(&pdf, font)));
  }
  return fonts;
}

}  // namespace ocrc::sdk
