// The part of PDFium's C interface that ocrc calls. Its package has no headers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace ocrc::sdk::pdfium {

struct Document;
struct Form;
struct Page;
struct Object;
struct Bitmap;
struct Annotation;
struct Clip;
struct Font;
struct Mark;
struct Segment;
struct Text;

template <typename Handle>
using Owned = std::unique_ptr<Handle, void (*)(Handle*)>;

struct FileAccess {
  unsigned long size;
  int (*read)(void* context, unsigned long offset, unsigned char* bytes, unsigned long count);
  void* context;
};

// Every callback serves an interactive viewer, and may be null.
struct FormCallbacks {
  int version = 1;
  void* callbacks[35] = {};
};

struct Matrix {
  float a, b, c, d, e, f;
};

struct Rectangle {
  float left, top, right, bottom;
};

enum class LoadError : unsigned long { kPassword = 4, kSecurity = 5 };      // NOLINT(*-enum-size)
enum class ObjectType : int { kText = 1, kPath, kImage, kShading, kForm };  // NOLINT(*-enum-size)
// NOLINTNEXTLINE(*-enum-size)
enum class TextMode : int { kFill, kStroke, kFillAndStroke, kInvisible, kClip = 7 };
enum class SegmentType : int { kLine, kCurve, kMove };       // NOLINT(*-enum-size)
enum class AnnotationType : int { kLink = 2, kPopup = 16 };  // NOLINT(*-enum-size)

constexpr int kFourBytesAPixel = 3;
constexpr int kDrawAnnotations = 0x1;
constexpr int kRedFirst = 0x10;
constexpr int kNearestPixel = 0x2000;
constexpr int kAnnotationIsHidden = 0x2;
constexpr int kAnnotationIsNotForViewing = 0x20;
constexpr int kFontIsBold = 0x40000;
constexpr int kWasFlattened = 1;

// The address of one of the library's functions, as whatever pointer it is assigned to.
class Symbol {
 public:
  explicit Symbol(const char* name);
  template <typename Function>
  operator Function*() const {
    return reinterpret_cast<Function*>(address_);
  }

 private:
  void* address_;
};

struct Functions {
  void (*initialise)() = Symbol("FPDF_InitLibrary");
  LoadError (*last_error)() = Symbol("FPDF_GetLastError");

  Document* (*open)(FileAccess*, const char* password) = Symbol("FPDF_LoadCustomDocument");
  void (*close)(Document*) = Symbol("FPDF_CloseDocument");
  int (*index_is_intact)(Document*) = Symbol("FPDF_DocumentHasValidCrossReferenceTable");
  int (*page_count)(Document*) = Symbol("FPDF_GetPageCount");

  Form* (*open_form)(Document*, FormCallbacks*) = Symbol("FPDFDOC_InitFormFillEnvironment");
  void (*close_form)(Form*) = Symbol("FPDFDOC_ExitFormFillEnvironment");
  void (*add_to_form)(Page*, Form*) = Symbol("FORM_OnAfterLoadPage");
  void (*remove_from_form)(Page*, Form*) = Symbol("FORM_OnBeforeClosePage");

  Page* (*open_page)(Document*, int index) = Symbol("FPDF_LoadPage");
  void (*close_page)(Page*) = Symbol("FPDF_ClosePage");
  float (*page_width)(Page*) = Symbol("FPDF_GetPageWidthF");
  float (*page_height)(Page*) = Symbol("FPDF_GetPageHeightF");
  int (*page_box)(Page*, Rectangle*) = Symbol("FPDF_GetPageBoundingBox");
  int (*page_turns)(Page*) = Symbol("FPDFPage_GetRotation");
  void (*set_media_box)(Page*, float left, float bottom, float right,
                        float top) = Symbol("FPDFPage_SetMediaBox");
  int (*flatten)(Page*, int for_printing) = Symbol("FPDFPage_Flatten");
  int (*take_object)(Page*, Object*) = Symbol("FPDFPage_RemoveObject");
  void (*add_object)(Page*, Object*) = Symbol("FPDFPage_InsertObject");
  int (*object_count)(Page*) = Symbol("FPDFPage_CountObjects");
  Object* (*object)(Page*, int index) = Symbol("FPDFPage_GetObject");

  int (*annotation_count)(Page*) = Symbol("FPDFPage_GetAnnotCount");
  Annotation* (*open_annotation)(Page*, int index) = Symbol("FPDFPage_GetAnnot");
  void (*close_annotation)(Annotation*) = Symbol("FPDFPage_CloseAnnot");
  AnnotationType (*annotation_type)(Annotation*) = Symbol("FPDFAnnot_GetSubtype");
  int (*annotation_flags)(Annotation*) = Symbol("FPDFAnnot_GetFlags");
  int (*set_annotation_flags)(Annotation*, int) = Symbol("FPDFAnnot_SetFlags");

  ObjectType (*type)(Object*) = Symbol("FPDFPageObj_GetType");
  int (*matrix)(Object*, Matrix*) = Symbol("FPDFPageObj_GetMatrix");
  int (*child_count)(Object*) = Symbol("FPDFFormObj_CountObjects");
  Object* (*child)(Object*, unsigned long index) = Symbol("FPDFFormObj_GetObject");
  int (*bounds)(Object*, float* left, float* bottom, float* right,
                float* top) = Symbol("FPDFPageObj_GetBounds");
  int (*set_active)(Object*, int) = Symbol("FPDFPageObj_SetIsActive");
  int (*has_transparency)(Object*) = Symbol("FPDFPageObj_HasTransparency");
  int (*fill_colour)(Object*, unsigned* red, unsigned* green, unsigned* blue,
                     unsigned* alpha) = Symbol("FPDFPageObj_GetFillColor");
  int (*mark_count)(Object*) = Symbol("FPDFPageObj_CountMarks");
  Mark* (*mark)(Object*, unsigned long index) = Symbol("FPDFPageObj_GetMark");
  int (*mark_name)(Mark*, char16_t* name, unsigned long bytes,
                   unsigned long* needed) = Symbol("FPDFPageObjMark_GetName");

  Clip* (*clip)(Object*) = Symbol("FPDFPageObj_GetClipPath");
  int (*clip_path_count)(Clip*) = Symbol("FPDFClipPath_CountPaths");
  int (*clip_segment_count)(Clip*, int path) = Symbol("FPDFClipPath_CountPathSegments");
  Segment* (*clip_segment)(Clip*, int path, int index) = Symbol("FPDFClipPath_GetPathSegment");
  int (*path_mode)(Object*, int* fills, int* strokes) = Symbol("FPDFPath_GetDrawMode");
  int (*segment_count)(Object*) = Symbol("FPDFPath_CountSegments");
  Segment* (*segment)(Object*, int index) = Symbol("FPDFPath_GetPathSegment");
  SegmentType (*segment_type)(Segment*) = Symbol("FPDFPathSegment_GetType");
  int (*segment_point)(Segment*, float* x, float* y) = Symbol("FPDFPathSegment_GetPoint");

  TextMode (*text_mode)(Object*) = Symbol("FPDFTextObj_GetTextRenderMode");
  int (*set_text_mode)(Object*, TextMode) = Symbol("FPDFTextObj_SetTextRenderMode");
  int (*set_stroke_width)(Object*, float) = Symbol("FPDFPageObj_SetStrokeWidth");
  int (*transform)(Object*, const Matrix*) = Symbol("FPDFPageObj_TransformF");
  int (*font_size)(Object*, float*) = Symbol("FPDFTextObj_GetFontSize");
  Font* (*font)(Object*) = Symbol("FPDFTextObj_GetFont");
  size_t (*font_name)(Font*, char* name, size_t size) = Symbol("FPDFFont_GetBaseFontName");
  int (*font_data)(Font*, uint8_t* bytes, size_t size,
                   size_t* needed) = Symbol("FPDFFont_GetFontData");
  int (*font_flags)(Font*) = Symbol("FPDFFont_GetFlags");
  int (*glyph_width)(Font*, uint32_t character, float size,
                     float* width) = Symbol("FPDFFont_GetGlyphWidth");

  Text* (*open_text)(Page*) = Symbol("FPDFText_LoadPage");
  void (*close_text)(Text*) = Symbol("FPDFText_ClosePage");
  int (*character_count)(Text*) = Symbol("FPDFText_CountChars");
  unsigned (*character)(Text*, int index) = Symbol("FPDFText_GetUnicode");
  Object* (*character_object)(Text*, int index) = Symbol("FPDFText_GetTextObject");
  int (*is_generated)(Text*, int index) = Symbol("FPDFText_IsGenerated");
  int (*is_hyphen)(Text*, int index) = Symbol("FPDFText_IsHyphen");
  int (*is_unmapped)(Text*, int index) = Symbol("FPDFText_HasUnicodeMapError");
  int (*character_origin)(Text*, int index, double* x,
                          double* y) = Symbol("FPDFText_GetCharOrigin");
  int (*character_ink)(Text*, int index, double* left, double* right, double* bottom,
                       double* top) = Symbol("FPDFText_GetCharBox");
  int (*character_cell)(Text*, int index, Rectangle*) = Symbol("FPDFText_GetLooseCharBox");

  int (*image_size)(Object*, unsigned* width,
                    unsigned* height) = Symbol("FPDFImageObj_GetImagePixelSize");
  Bitmap* (*decode_image)(Object*) = Symbol("FPDFImageObj_GetBitmap");

  Bitmap* (*wrap_pixels)(int width, int height, int format, void* pixels,
                         int stride) = Symbol("FPDFBitmap_CreateEx");
  void (*close_bitmap)(Bitmap*) = Symbol("FPDFBitmap_Destroy");
  void (*draw_page)(Bitmap*, Page*, const Matrix*, const Rectangle* clip,
                    int flags) = Symbol("FPDF_RenderPageBitmapWithMatrix");
  void (*draw_fields)(Form*, Bitmap*, Page*, int left, int top, int width, int height, int turns,
                      int flags) = Symbol("FPDF_FFLDraw");
};

// Loads the library on first use, and throws Error if it cannot.
const Functions& api();

}  // namespace ocrc::sdk::pdfium
