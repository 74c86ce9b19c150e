#include "sdk/inputs/refused_formats.h"

#include "sdk/support/messages.h"

namespace ocrc::sdk {
namespace {

using namespace std::string_view_literals;

struct Signature {
  size_t at;
  std::string_view bytes;
  std::string_view kind;
};

// The first that matches counts.
constexpr Signature kSignatures[] = {
    {0, "\xFF\x0A", "a JPEG XL picture"},
    {4, "JXL ", "a JPEG XL picture"},
    {0, "II\xBC", "a JPEG XR picture"},
    {0, "\x97JB2", "a JBIG2 picture"},
    {0, "8BPS", "a Photoshop picture"},
    {0, "gimp xcf", "a GIMP picture"},
    {0, "v/1\x01", "an OpenEXR picture"},
    {0, "qoif", "a QOI picture"},
    {0, "\0\0\1\0"sv, "a Windows icon"},
    {128, "DICM", "a DICOM picture"},
    {0, "AT&TFORM", "a DjVu document"},
    {0, "%!PS", "a PostScript document"},
    {0, "{\\rtf", "an RTF document"},
    {0, "\xD0\xCF\x11\xE0", "an Office document"},
    {0, "PK\3\4", "a ZIP archive or an Office document"},
    {0, "\x1F\x8B", "a gzip archive"},
    {0, "<svg", "an SVG drawing"},
    {0, "<?xml", "an SVG drawing or other XML"},
    {0, "<!DOCTYPE html", "a web page"},
    {0, "<!doctype html", "a web page"},
    {0, "<html", "a web page"},
    {0, "FUJIFILMCCD-RAW", kCameraRaw},
    {0, "IIRO", kCameraRaw},
    {0, "IIU\0"sv, kCameraRaw},
    {4, "ftypcrx ", kCameraRaw},
    {4, "ftyp", "an MP4 or QuickTime video"},
};

}  // namespace

std::string_view refused_kind(const InputFile& file) {
  const std::string start = file.first_bytes(256);
  for (const auto& [at, bytes, kind] : kSignatures) {
    if (at < start.size() && std::string_view(start).substr(at).starts_with(bytes)) return kind;
  }
  return {};
}

void refuse_format(const std::string& label, std::string_view kind) {
  fail(
      "{}: {}not a picture that ocrc reads.\n"
      "  Give a PDF, PNG, JPEG, TIFF, HEIC, AVIF, WebP, BMP, GIF, PNM or JPEG 2000 file.",
      label, kind.empty() ? "" : std::format("it is {}, ", kind));
}

}  // namespace ocrc::sdk
