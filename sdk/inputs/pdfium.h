// The part of PDFium's C interface that ocrc calls. Its package has no headers, and it is loaded
// only when a PDF turns up, so that no other run pays for it.
#pragma once

#include <cstddef>

namespace ocrc::sdk::pdfium {

struct Document;
struct Form;
struct Page;
struct Object;
struct Bitmap;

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

enum class LoadError : unsigned long { kPassword = 4, kSecurity = 5 };  // NOLINT(*-enum-size)
enum class ObjectType : int { kText = 1, kImage = 3, kForm = 5 };       // NOLINT(*-enum-size)

constexpr int kInvisibleText = 3;
constexpr int kFourBytesAPixel = 3;
constexpr int kDrawAnnotations = 0x1;
constexpr int kRedFirst = 0x10;
constexpr int kNearestPixel = 0x2000;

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
  int (*annotation_count)(Page*) = Symbol("FPDFPage_GetAnnotCount");
  int (*object_count)(Page*) = Symbol("FPDFPage_CountObjects");
  Object* (*object)(Page*, int index) = Symbol("FPDFPage_GetObject");

  ObjectType (*type)(Object*) = Symbol("FPDFPageObj_GetType");
  int (*matrix)(Object*, Matrix*) = Symbol("FPDFPageObj_GetMatrix");
  int (*child_count)(Object*) = Symbol("FPDFFormObj_CountObjects");
  Object* (*child)(Object*, unsigned long index) = Symbol("FPDFFormObj_GetObject");
  int (*text_mode)(Object*) = Symbol("FPDFTextObj_GetTextRenderMode");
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

constexpr size_t kMaxCopies = 8;

// PDFium is not thread-safe, even between documents, so each thread that needs it at once gets a
// copy of the library. Hold a turn around every call, and use an object only with its own copy.
class Turn {
 public:
  Turn();  // with whichever copy is free
  explicit Turn(size_t copy);
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();

  size_t copy() const { return copy_; }

 private:
  size_t copy_;
};

// Those of this thread's turn. Loads the library on first use, and throws Error if it cannot.
const Functions& api();

}  // namespace ocrc::sdk::pdfium
