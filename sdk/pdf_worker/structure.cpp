#include "sdk/pdf_worker/structure.h"

#include <cstdio>
#include <qpdf/QPDF.hh>
#include <qpdf/QPDFPageObjectHelper.hh>

#include "sdk/inputs/descriptor.h"

namespace ocrc::sdk {
namespace {

using Handle = QPDFObjectHandle;

// With a position of its own: other workers share the descriptor's.
std::FILE* open_stream(int file, uint64_t size) {
  struct Cursor {
    int file;
    off64_t size;
    off64_t position = 0;
  };
  const auto read = [](void* cookie, char* bytes, size_t wanted) {
    auto& cursor = *static_cast<Cursor*>(cookie);
    const ssize_t taken = pread(cursor.file, bytes, wanted, cursor.position);
    cursor.position += std::max<ssize_t>(taken, 0);
    return taken;
  };
  const auto seek = [](void* cookie, off64_t* offset, int from) {
    auto& cursor = *static_cast<Cursor*>(cookie);
    if (from != SEEK_SET) *offset += from == SEEK_CUR ? cursor.position : cursor.size;
    if (*offset < 0) return -1;
    cursor.position = *offset;
    return 0;
  };
  const auto close = [](void* cookie) {
    delete static_cast<Cursor*>(cookie);
    return 0;
  };
  return fopencookie(new Cursor{file, static_cast<off64_t>(size)}, "rb",
                     {read, nullptr, seek, close});
}

class DrawnNames : public Handle::TokenFilter {
 public:
  void handleToken(const QPDFTokenizer::Token& token) override {
    if (token.getType() == QPDFTokenizer::tt_name) last_name_ = token.getValue();
    if (token.isWord("Do")) names.push_back(last_name_);
  }

  std::vector<std::string> names;

 private:
  std::string last_name_;
};

// The first that a page or a form draws, or null. Its resources may list every page's.
Handle first_picture(QPDFPageObjectHelper holder, Handle resources, int depth = 0) {
  constexpr int kDeepest = 4;
  if (Handle own = holder.getAttribute("/Resources", false); own.isDictionary()) resources = own;
  DrawnNames drawn;
  holder.filterContents(&drawn);
  for (const std::string& name : drawn.names) {
    Handle object = resources.getKeyIfDict("/XObject").getKeyIfDict(name);
    if (object.isFormXObject() && depth < kDeepest)
      object = first_picture(object, resources, depth + 1);
    if (object.isImage(/*exclude_imagemask=*/false)) return object;
  }
  return Handle::newNull();
}

Handle only_item(Handle value) {
  return value.isArray() && value.getArrayNItems() == 1 ? value.getArrayItem(0) : value;
}

int number_in(const Handle& dictionary, const char* key, int otherwise) {
  dictionary.getKeyIfDict(key).getValueAsInt(otherwise);
  return otherwise;
}

bool flag_in(const Handle& dictionary, const char* key) {
  bool flag = false;
  dictionary.getKeyIfDict(key).getValueAsBool(flag);
  return flag;
}

// 0 unless it is plain grey, or red, green and blue.
int channels_of(Handle space) {
  Handle family = space.isArray() ? space.getArrayItem(0) : space;
  if (family.isNameAndEquals("/DeviceGray") || family.isNameAndEquals("/CalGray")) return 1;
  if (family.isNameAndEquals("/DeviceRGB") || family.isNameAndEquals("/CalRGB")) return 3;
  if (!family.isNameAndEquals("/ICCBased") || !space.getArrayItem(1).isStream()) return 0;
  const int channels = number_in(space.getArrayItem(1).getDict(), "/N", 0);
  return channels == 1 || channels == 3 ? channels : 0;
}

// False if it does more than to swap black and white.
bool take_decode_ranges(Handle ranges, ScanFacts& scan) {
  if (!ranges.isArray()) return true;
  scan.is_inverted = ranges.getArrayItem(0).getNumericValue() == 1;
  for (int i = 0; i < 2 * scan.channels; ++i) {
    if (ranges.getArrayItem(i).getNumericValue() != ((i % 2 == 0) == scan.is_inverted ? 1 : 0))
      return false;
  }
  return true;
}

ScanEncoding encoding_of(const Handle& picture, ScanFacts& scan) {
  Handle filter = only_item(picture.getKey("/Filter"));
  const Handle settings = only_item(picture.getKey("/DecodeParms"));
  if (filter.isNameAndEquals("/DCTDecode") && number_in(settings, "/ColorTransform", -1) < 0) {
    return ScanEncoding::kJpeg;
  }
  if (filter.isNameAndEquals("/CCITTFaxDecode") && scan.bits == 1 &&
      number_in(settings, "/K", 0) < 0 && number_in(settings, "/Columns", 1728) == scan.width &&
      !flag_in(settings, "/EncodedByteAlign") && !flag_in(settings, "/EndOfLine")) {
    scan.is_inverted = scan.is_inverted != flag_in(settings, "/BlackIs1");
    return ScanEncoding::kFax;
  }
  if (!filter.isNameAndEquals("/FlateDecode")) return ScanEncoding::kNone;
  constexpr int kFirstPngPredictor = 10;
  const int predictor = number_in(settings, "/Predictor", 1);
  if (predictor == 1) return ScanEncoding::kFlate;
  const bool rows_agree = number_in(settings, "/Columns", 1) == scan.width &&
                          number_in(settings, "/Colors", 1) == scan.channels &&
                          number_in(settings, "/BitsPerComponent", 8) == scan.bits;
  return predictor >= kFirstPngPredictor && rows_agree ? ScanEncoding::kPngRows
                                                       : ScanEncoding::kNone;
}

// Each scan of a progressive JPEG is a pass over all its pixels, and only a worker has a time
// limit.
bool has_too_many_passes(std::string_view jpeg) {
  constexpr int kMostPasses = 32;
  int passes = 0;
  for (size_t at = 0; (at = jpeg.find("\xFF\xDA", at)) != std::string_view::npos; at += 2) ++passes;
  return passes > kMostPasses;
}

StoredScan stored_scan(Handle picture) {
  const Handle entries = picture.getDict();
  StoredScan scan{.is_stencil = flag_in(entries, "/ImageMask")};
  ScanFacts& facts = scan.facts;
  facts.width = number_in(entries, "/Width", 0);
  facts.height = number_in(entries, "/Height", 0);
  facts.channels = scan.is_stencil ? 1 : channels_of(entries.getKey("/ColorSpace"));
  facts.bits = scan.is_stencil ? 1 : number_in(entries, "/BitsPerComponent", 0);
  const bool is_plain = facts.channels == 1 ? facts.bits == 1 || facts.bits == 8
                                            : facts.channels == 3 && facts.bits == 8;
  if (!is_plain || entries.hasKey("/SMask") || entries.hasKey("/Mask") || entries.hasKey("/OC") ||
      !take_decode_ranges(entries.getKey("/Decode"), facts)) {
    return {};
  }
  facts.encoding = encoding_of(entries, facts);
  if (facts.encoding == ScanEncoding::kNone) return {};
  const std::shared_ptr<Buffer> raw = picture.getRawStreamData();
  scan.stream.assign(reinterpret_cast<const char*>(raw->getBuffer()), raw->getSize());
  if (facts.encoding == ScanEncoding::kJpeg && has_too_many_passes(scan.stream)) return {};
  return scan;
}

}  // namespace

Structure::Structure(int file, uint64_t size, int page_count) : pdf_(std::make_unique<QPDF>()) {
  try {
    pdf_->setSuppressWarnings(true);
    pdf_->processFile("", open_stream(file, size), /*close_file=*/true);
    has_layers_ = pdf_->getRoot().hasKey("/OCProperties");
    if (std::ssize(pdf_->getAllPages()) == page_count) return;
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): PDFium alone will do
  }
  pdf_.reset();
}

Structure::~Structure() = default;

float Structure::user_unit(int page) const {
  constexpr double kLargest = 75000;  // by the format
  double unit = 1;
  if (pdf_) pdf_->getAllPages()[page].getKey("/UserUnit").getValueAsNumber(unit);
  return unit > 1 / kLargest && unit <= kLargest ? static_cast<float>(unit) : 1;
}

StoredScan Structure::only_picture(int page) const try {
  if (!pdf_) return {};
  Handle picture = first_picture(pdf_->getAllPages()[page], Handle::newNull());
  return picture.isStream() ? stored_scan(picture) : StoredScan();
} catch (const std::exception&) {
  return {};
}

}  // namespace ocrc::sdk
