/* ocrc: runs a compiled plan on a Vulkan GPU or the CPU. This header is the interface and its
 * manual.
 *
 *   ocrc_engine* engine;
 *   if (ocrc_engine_from_file("app.ocrplan", NULL, &engine)) fail(ocrc_error_message());
 *   ocrc_image image = {sizeof(image), width, height, 0, OCRC_PIXELS_RGB8, pixels, pixels_size};
 *   ocrc_result* page;
 *   if (ocrc_read(engine, &image, NULL, &page)) fail(ocrc_error_message());
 *   for (uint32_t i = 0; i < ocrc_result_line_count(page); ++i) {
 *     puts(ocrc_result_line(page, i)->text);
 *   }
 *   ocrc_result_destroy(page);
 *   ocrc_engine_destroy(engine);
 *
 * Errors.   A call that can fail returns a status, and on failure sets any handle that it would
 *           have returned to NULL. ocrc_error_message says what went wrong and what to do.
 * Structs.  Those that you fill or allocate open with struct_size: zero the struct, then set that
 *           field to its sizeof. Zero means "the default" in every field, as does a NULL pointer
 *           to options. Structs that the library hands out by pointer may grow at their end.
 * Threads.  Any number of threads may call one engine at once, and each gets what it would get
 *           alone. Destroy an engine only after every call on it has returned. A result or a job
 *           may pass from thread to thread, and several may use a const one at once.
 * Memory.   What you pass in is read only during the call, unless a comment says otherwise.
 *           Every destroy function accepts NULL. Results and jobs may outlive their engine.
 *           An engine reuses its memory, and that of results that you destroy. Once that has grown
 *           to suit your inputs, reading text and running a network allocate nothing.
 * Text.     Strings, paths included, are UTF-8 and end in a zero byte.
 * Trust.    A plan holds code. Damage is detected, but trust a plan as you would a library.
 */
#ifndef OCRC_H_
#define OCRC_H_

#include <stddef.h>
#include <stdint.h>

#ifndef OCRC_API
#define OCRC_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Of the library, such as "1.2.3". A later one with the same first number can take its place. */
OCRC_API const char* ocrc_version(void);

/* ---- Errors ---- */

typedef enum ocrc_status {
  OCRC_OK = 0,
  OCRC_INVALID_ARGUMENT = 1, /* a null pointer, a short buffer, a wrong shape or kind of plan */
  OCRC_OUT_OF_MEMORY = 2,    /* on the host or the GPU; the engine stays usable */
  OCRC_FILE_ERROR = 3,       /* the plan file cannot be read */
  OCRC_BAD_PLAN = 4,         /* not a plan, damaged, or in a newer format */
  OCRC_NO_VULKAN = 5,        /* no Vulkan loader, for a plan with no CPU variant */
  OCRC_NO_DEVICE = 6,        /* likewise no Vulkan device; or not the device asked for */
  OCRC_UNSUPPORTED = 7,      /* no variant of the plan runs correctly on this device */
  OCRC_TOO_LARGE = 8,        /* the input is past a limit, which the message states */
  OCRC_OVERFLOW = 9,         /* FP16 overflowed, and the plan has no FP32 variant to retry on */
  OCRC_DRIVER_ERROR = 10,    /* the driver refused a call */
  OCRC_TIMEOUT = 11,         /* the GPU did not finish; destroy the engine and make a new one */
  OCRC_DEVICE_LOST = 12      /* the GPU was reset or removed; likewise */
} ocrc_status;

/* The calling thread's last failure. Never NULL; valid until that thread's next call. */
OCRC_API const char* ocrc_error_message(void);

/* ---- Devices ---- */

typedef enum ocrc_device_type {
  OCRC_DEVICE_OTHER = 0,
  OCRC_DEVICE_DISCRETE = 1,
  OCRC_DEVICE_INTEGRATED = 2,
  OCRC_DEVICE_VIRTUAL = 3,
  OCRC_DEVICE_SOFTWARE = 4, /* a Vulkan driver that runs on the CPU, such as lavapipe */
  OCRC_DEVICE_CPU = 5       /* ocrc's own kernels, with no Vulkan */
} ocrc_device_type;

/* A cooperative-matrix product with FP16 operands and an FP32 accumulator. */
typedef struct ocrc_matrix_shape {
  uint32_t m, n, k;
  uint32_t half_accumulator; /* non-zero: it is offered with an FP16 accumulator too */
} ocrc_matrix_shape;

#define OCRC_MAX_MATRIX_SHAPES 16

typedef struct ocrc_device_info {
  uint32_t index; /* in Vulkan's order; the CPU comes last */
  ocrc_device_type type;
  char name[256];
  char driver_name[256];
  char driver_version[256]; /* in the driver's own words; for the CPU, its instruction set */
  uint32_t vendor_id, device_id;
  uint32_t vulkan_minor; /* Vulkan 1.x */
  uint32_t subgroup_size, min_subgroup_size, max_subgroup_size;
  uint32_t max_workgroup_invocations;
  uint32_t max_shared_bytes;
  uint32_t max_storage_buffers;
  uint32_t max_push_bytes;
  uint32_t max_texel_elements;
  uint64_t max_storage_range; /* bytes in one binding */
  uint64_t memory_bytes;      /* the largest device-local heap */
  uint32_t float16;           /* non-zero: FP16 arithmetic */
  /* None unless the device also has the Vulkan memory model and subgroup size control. */
  uint32_t matrix_shape_count;
  ocrc_matrix_shape matrix_shapes[OCRC_MAX_MATRIX_SHAPES];
  uint32_t cpu_threads; /* for the CPU: the threads that are used. Its fields about Vulkan are 0 */
} ocrc_device_info;

/* An index that means the CPU, whatever its place in the list. An engine that has not listed the
 * devices gives it in ocrc_device_info.index. */
#define OCRC_CPU_INDEX 0xFFFFFFFEu

typedef struct ocrc_devices ocrc_devices;

/* Lists the Vulkan devices, if any, and then the CPU. Starting Vulkan can take hundreds of
 * milliseconds, so pass the list on in ocrc_engine_options.devices if you then make an engine. */
OCRC_API ocrc_status ocrc_devices_list(ocrc_devices** devices);
OCRC_API uint32_t ocrc_devices_count(const ocrc_devices* devices);
/* Valid as long as the list. NULL past its end. */
OCRC_API const ocrc_device_info* ocrc_devices_get(const ocrc_devices* devices, uint32_t index);
/* The index that engines use by default: the one in the variable OCRC_DEVICE, which may also be
 * "cpu"; or else a discrete GPU, an integrated one, or the CPU. */
OCRC_API uint32_t ocrc_devices_default(const ocrc_devices* devices);
OCRC_API void ocrc_devices_destroy(ocrc_devices* devices);

/* ---- Engines ---- */

/* The source of all host memory that an engine and its results use, the driver's aside. Called
 * from any thread, until the engine and its results are destroyed. */
typedef struct ocrc_allocator {
  void* (*allocate)(void* user, size_t size); /* aligned as by malloc; may return NULL */
  void (*release)(void* user, void* memory);
  void* user;
} ocrc_allocator;

typedef enum ocrc_log_level {
  OCRC_LOG_INFO = 0,   /* such as a variant that does not fit this device */
  OCRC_LOG_WARNING = 1 /* such as a variant that failed its self-test */
} ocrc_log_level;

/* Called from any thread; must not call the engine. */
typedef void (*ocrc_log_function)(void* user, ocrc_log_level level, const char* message);

typedef enum ocrc_wait_mode {
  OCRC_WAIT_AUTO = 0, /* spin briefly when a discrete GPU has one call in flight, else sleep */
  OCRC_WAIT_SPIN = 1, /* the lowest latency, for a busy core per submit */
  OCRC_WAIT_SLEEP = 2
} ocrc_wait_mode;

/* For ocrc_engine_options.device: the device with this index. */
#define OCRC_DEVICE(index) ((uint32_t)(index) + 1u)
/* Likewise, the CPU. Vulkan is then not started. */
#define OCRC_CPU OCRC_DEVICE(OCRC_CPU_INDEX)

/* Flags for tests. */
#define OCRC_POISON_MEMORY 1u   /* fill working memory with NaN before every run */
#define OCRC_FORCE_STAGING 2u   /* upload by a GPU copy even where the host can write GPU memory */
#define OCRC_FORCE_SPLITTING 4u /* submit step by step, as a slow GPU with a watchdog may need */

typedef struct ocrc_engine_options {
  uint32_t struct_size;
  /* OCRC_DEVICE(index) or OCRC_CPU. With 0, the default device; but a GPU that cannot run the plan
   * gives way to the CPU, and a plan with no CPU variant runs on a software device if need be. */
  uint32_t device;
  const ocrc_devices* devices; /* saves starting Vulkan again; need not outlive the call */
  /* Holds compiled pipelines and self-test verdicts between runs; made if absent. NULL: none. */
  const char* cache_folder;
  /* Calls that run at once, each with memory of its own; more wait their turn. Default: 16 on a
   * discrete GPU, 8 on another, and one for each thread on the CPU. */
  uint32_t max_in_flight;
  ocrc_wait_mode wait;
  uint32_t timeout_ms; /* for one wait on the GPU. Default: 20 s; none on a software device */
  uint32_t flags;
  ocrc_log_function log;
  void* log_user;
  ocrc_allocator allocator; /* default: malloc and free */
  /* The most threads that work at once on the CPU, callers among them. Default: one for each core
   * that the process may use, by its affinity and its container's quota. */
  uint32_t cpu_threads;
} ocrc_engine_options;

typedef struct ocrc_engine ocrc_engine;

/* Verifies a plan and loads its first variant that the device supports and that passes its
 * self-test; those made for the device's vendor go first.
 * The file is mapped: replace it by renaming, not in place, while the engine lives. */
OCRC_API ocrc_status ocrc_engine_from_file(const char* path, const ocrc_engine_options* options,
                                           ocrc_engine** engine);
/* The same. `plan` is not copied: it must be 8-byte aligned, and outlive the engine unchanged. */
OCRC_API ocrc_status ocrc_engine_from_memory(const void* plan, size_t size,
                                             const ocrc_engine_options* options,
                                             ocrc_engine** engine);
/* First finishes any pages that were submitted. */
OCRC_API void ocrc_engine_destroy(ocrc_engine* engine);

/* Its pointers are valid as long as the engine. */
typedef struct ocrc_engine_info {
  uint32_t struct_size;
  uint32_t variant_index, variant_count;
  const char* variant; /* the target that the chosen variant was compiled for */
  const ocrc_device_info* device;
  uint32_t reads_text;                /* non-zero for an OCR plan, zero for a plain network */
  uint32_t input_count, output_count; /* of a plain network */
  uint64_t gpu_bytes, peak_gpu_bytes; /* all its Vulkan memory; on the CPU, weights and tensors */
  double vulkan_start_us;             /* creating the instance and the device */
  double load_us;                     /* the rest of start-up */
} ocrc_engine_info;

OCRC_API ocrc_status ocrc_engine_get_info(const ocrc_engine* engine, ocrc_engine_info* info);

typedef enum ocrc_variant_state {
  OCRC_VARIANT_CHOSEN = 0,
  OCRC_VARIANT_RETRY = 1,   /* loaded later, to redo calls in FP32 */
  OCRC_VARIANT_UNTRIED = 2, /* it fits the device, but another one was chosen */
  OCRC_VARIANT_UNFIT = 3,   /* the device lacks something that it needs */
  OCRC_VARIANT_REFUSED = 4, /* the driver refused it; as a rule, one of its kernels */
  OCRC_VARIANT_WRONG = 5    /* it failed its self-test */
} ocrc_variant_state;

typedef struct ocrc_variant_info {
  uint32_t struct_size;
  ocrc_variant_state state;
  const char* name; /* the target that it was compiled for; valid as long as the engine */
  char reason[512]; /* why it is or is not used, in words */
} ocrc_variant_info;

/* Says what became of variant `index` of the plan. When no variant can be used there is no engine
 * to ask, and ocrc_error_message lists the same reasons. */
OCRC_API ocrc_status ocrc_engine_get_variant(const ocrc_engine* engine, uint32_t index,
                                             ocrc_variant_info* info);

typedef struct ocrc_memory_bound {
  uint32_t struct_size;
  /* You set these. The page's size is ignored for a plain network. */
  uint32_t variant_index;
  uint32_t page_width, page_height;
  /* These are set for you. The total includes the weights. It is zero for a network with an open
   * size, whose memory has no bound, and for a CPU variant. */
  uint64_t weight_bytes, total_bytes;
} ocrc_memory_bound;

/* Works out, with no device, the most device memory that a variant takes with one call in flight:
 * for any run of pages of one size, or for one item of a plain network. `plan` must be 8-byte
 * aligned. */
OCRC_API ocrc_status ocrc_plan_memory_bound(const void* plan, size_t size,
                                            ocrc_memory_bound* bound);

/* ---- Reading text ---- */

/* Alpha is ignored: flatten a transparent picture first. The GPU converts every format.
 * YUV 4:2:0 is a plane of Y, then chroma at half the width and height, each rounded up. */
typedef enum ocrc_pixel_format {
  OCRC_PIXELS_GREY8 = 0,
  OCRC_PIXELS_RGB8 = 1,
  OCRC_PIXELS_BGR8 = 2,
  OCRC_PIXELS_RGBA8 = 3,
  OCRC_PIXELS_BGRA8 = 4,
  OCRC_PIXELS_NV12 = 5, /* YUV 4:2:0 with one plane of U,V pairs */
  OCRC_PIXELS_NV21 = 6, /* with one plane of V,U pairs */
  OCRC_PIXELS_I420 = 7  /* with a plane of U and a plane of V; also Android's YUV_420_888 */
} ocrc_pixel_format;

/* If in doubt, keep the default. Video range taken as full loses a seventh of its contrast, while
 * full range taken as video loses all that is very dark or very pale. */
typedef enum ocrc_yuv_encoding {
  OCRC_YUV_BT601_FULL = 0,  /* as in JPEG */
  OCRC_YUV_BT601_VIDEO = 1, /* Y from 16 to 235 */
  OCRC_YUV_BT709_FULL = 2,
  OCRC_YUV_BT709_VIDEO = 3
} ocrc_yuv_encoding;

/* A plane of chroma. If `bytes` is NULL, it lies in the buffer of the plane before it, after that
 * plane's last stride. Its default stride is then that plane's, or for I420's U half of it. */
typedef struct ocrc_plane {
  const uint8_t* bytes;
  size_t size;           /* readable bytes at `bytes` */
  uint32_t stride;       /* bytes from one row to the next; 0 when rows follow without a gap */
  uint32_t pixel_stride; /* bytes from one sample or pair to the next; 0 when there is no gap */
} ocrc_plane;

/* A larger picture is refused with OCRC_TOO_LARGE. */
#define OCRC_MAX_PIXELS 268435456u
#define OCRC_MAX_SIDE 262144u

/* A buffer may end with its last pixel, short of a whole stride. */
typedef struct ocrc_image {
  uint32_t struct_size;
  uint32_t width, height; /* pixels; at least 1 */
  uint32_t stride;        /* bytes from one row to the next; 0 when rows follow without a gap */
  ocrc_pixel_format format;
  const uint8_t* pixels; /* the top row first; for YUV, the plane of Y */
  size_t pixels_size;    /* readable bytes at `pixels` */
  /* For YUV only. Leave `chroma` zero if the whole frame is at `pixels`. */
  ocrc_plane chroma[2]; /* the pairs; or U, then V */
  ocrc_yuv_encoding encoding;
} ocrc_image;

typedef enum ocrc_reading_order {
  OCRC_ORDER_AUTO = 0,         /* as a person reads: column by column, and tables row by row */
  OCRC_ORDER_ROWS = 1,         /* straight across the page, from top to bottom */
  OCRC_ORDER_VERTICAL_RTL = 2, /* vertical lines, the rightmost first */
  OCRC_ORDER_VERTICAL_LTR = 3
} ocrc_reading_order;

/* Flags for ocrc_read_options. */
#define OCRC_READ_WORDS 1u       /* also give each line's words and characters */
#define OCRC_READ_DETECT_ONLY 2u /* boxes only: no text, no turning, and no line_threshold */
#define OCRC_READ_NO_TURNING 4u  /* take the page to be upright */
/* These switch off the other stages of reading, to test or to measure what one of them does. */
#define OCRC_READ_NO_FINDING 0x100u     /* take the whole page for one line */
#define OCRC_READ_NO_STACKS 0x200u      /* do not join a stack of boxes into sideways print */
#define OCRC_READ_NO_SMALL_PRINT 0x400u /* do not look again at a large page's own scale */
#define OCRC_READ_NO_RETRY 0x800u       /* do not try a doubtful box's other readings */
#define OCRC_READ_NO_ORDER 0x1000u      /* give lines as they were found, each its own block */
#define OCRC_READ_NO_CURVES 0x2000u     /* take every line to be straight */
#define OCRC_READ_NO_INK 0x4000u        /* find no marks, and read only what DET has found */
#define OCRC_READ_NO_SHAPE 0x8000u      /* take rows to be straight and parallel */
#define OCRC_READ_NO_SCRIPTS 0x10000u   /* give every line to REC, whatever its script */

typedef struct ocrc_region {
  uint32_t left, top, width, height; /* pixels */
} ocrc_region;

typedef struct ocrc_read_options {
  uint32_t struct_size;
  /* Zero takes the plan's value. For a threshold of zero, pass a negative number. */
  float pixel_threshold; /* a pixel is text when its probability is above this */
  float box_threshold;   /* a box is kept when its mean probability reaches this */
  float unclip_ratio;    /* a box grows by area * ratio / perimeter on each side */
  float squeeze;         /* lines are read at this fraction of their natural width */
  float line_threshold;  /* a page's lines that score less are dropped. Default 0.5 */
  uint32_t flags;
  ocrc_reading_order order;
  /* The characters that may be read, and those that may not; NULL or "" sets no limit. One that
   * is ruled out gives way to a look-alike, or is dropped if none is allowed: with "0123456789",
   * `$lOlO` reads `1010`. The space is allowed unless denied. Characters that the model lacks are
   * ignored, but leaving it none to read is OCRC_INVALID_ARGUMENT. */
  const char* allow;
  const char* deny;
  /* Reads only these parts of the page, one after another, each as a page of its own. What lies
   * outside the picture is ignored. Boxes are still in the whole picture's frame. */
  const ocrc_region* regions;
  uint32_t region_count;
} ocrc_read_options;

typedef struct ocrc_point {
  float x, y; /* pixels from the picture's top left corner */
} ocrc_point;

typedef struct ocrc_line {
  const char* text;
  uint32_t text_size; /* bytes, without the closing zero */
  /* The mean probability of its characters; 0 for no text. With OCRC_READ_DETECT_ONLY, the mean
   * probability that its pixels are text. */
  float score;
  ocrc_point box[4]; /* clockwise from the top left of the text as it is read */
  /* Non-zero: upright characters, one below another. The box then starts at its top right, so that
   * the text runs from box[0] to box[1] as in any other line. */
  uint32_t vertical;
  /* These count from 0 through the result, and never fall from one line to the next. */
  uint32_t block;                       /* its column, paragraph or table */
  uint32_t row;                         /* shared by the lines of a block that stand side by side */
  uint32_t region;                      /* the index in ocrc_read_options.regions; 0 without any */
  uint32_t word_count, character_count; /* 0 without OCRC_READ_WORDS */
  /* A polygon that follows the text: along its top, and back along its bottom with as many points.
   * For a straight line it is the box; a curved one lies inside its box. */
  uint32_t outline_size;
  const ocrc_point* outline;
} ocrc_line;

typedef enum ocrc_mark_kind {
  OCRC_MARK_RULE = 0,   /* a straight ruled line, from the middle of one short side to the other */
  OCRC_MARK_PICTURE = 1 /* a photo, a chart or a drawing */
} ocrc_mark_kind;

/* Something on a page that is not text. */
typedef struct ocrc_mark {
  ocrc_mark_kind kind;
  ocrc_point box[4]; /* clockwise from the top left, in the picture's frame */
} ocrc_mark;

/* A line in a script that the plan cannot read. */
typedef struct ocrc_unread {
  char script[8]; /* ISO 15924, such as "Cyrl", "Kore" or "Arab" */
  /* Empty, unless the plan lacks only the letters of one language: "vi", with "Latn". */
  char language[8];
  ocrc_point box[4]; /* as in ocrc_line */
  uint32_t region;   /* likewise; after ocrc_recognize, the index of its crop */
} ocrc_unread;

/* A word, which is what lies between spaces, or one character other than a space. */
typedef struct ocrc_span {
  const char* text;
  uint32_t text_size;   /* bytes, without the closing zero */
  float score;          /* the mean probability of its characters */
  ocrc_point box[4];    /* a slice of the line's outline, with corners in the box's order */
  uint32_t text_offset; /* bytes from the start of the line's text */
  uint32_t first_character, character_count; /* among those of the line */
} ocrc_span;

/* Times are on the host's clock, in microseconds. */
typedef struct ocrc_statistics {
  uint32_t submits;
  uint32_t retried_in_fp32; /* non-zero: FP16 overflowed, and this is the FP32 variant's result */
  double upload_us, det_us, boxes_us;
  double rec_us; /* CLS and the classifier of scripts included */
  double decode_us;
  double total_us; /* the whole call, with any wait for its turn */
  /* Non-zero: memory ran short, so the page was read in smaller tiles. Boxes may differ. */
  uint32_t short_of_memory;
} ocrc_statistics;

typedef struct ocrc_result ocrc_result;

/* Finds and reads the text of a page. Lines come in reading order; a blank page has none. */
OCRC_API ocrc_status ocrc_read(ocrc_engine* engine, const ocrc_image* page,
                               const ocrc_read_options* options, ocrc_result** result);

/* Reads each crop as one upright line. Line i belongs to crop i, even if empty or doubtful, and
 * its box is the whole crop. A crop reads the same whatever shares the call. Regions and
 * OCRC_READ_DETECT_ONLY are refused. */
OCRC_API ocrc_status ocrc_recognize(ocrc_engine* engine, const ocrc_image* crops, uint32_t count,
                                    const ocrc_read_options* options, ocrc_result** result);

/* What these return is valid as long as the result. Past the last of anything, NULL. */
OCRC_API uint32_t ocrc_result_line_count(const ocrc_result* result);
OCRC_API const ocrc_line* ocrc_result_line(const ocrc_result* result, uint32_t index);
/* The words and the characters of a line, in the order of its text. */
OCRC_API const ocrc_span* ocrc_result_word(const ocrc_result* result, uint32_t line,
                                           uint32_t index);
OCRC_API const ocrc_span* ocrc_result_character(const ocrc_result* result, uint32_t line,
                                                uint32_t index);
/* The ruled lines and the pictures that were seen, in no order. */
OCRC_API const ocrc_mark* ocrc_result_mark(const ocrc_result* result, uint32_t index);
/* The lines that were found but not read, in no order. They are not among the lines; a crop's line
 * is empty. Check this: a page in a script that the plan lacks still gives OCRC_OK. */
OCRC_API const ocrc_unread* ocrc_result_unread(const ocrc_result* result, uint32_t index);
/* How far the page was found turned clockwise: 0, 90, 180 or 270 degrees. Of several regions, the
 * one with the most text decides. Boxes are in the picture's frame whatever the turn. */
OCRC_API uint32_t ocrc_result_turn(const ocrc_result* result);
OCRC_API const ocrc_statistics* ocrc_result_statistics(const ocrc_result* result);
OCRC_API void ocrc_result_destroy(ocrc_result* result);

/* Flags for ocrc_json_options. The first two list nothing without OCRC_READ_WORDS. */
#define OCRC_JSON_WORDS 1u      /* each line's "words" */
#define OCRC_JSON_CHARACTERS 2u /* those, and each word's "characters" */
#define OCRC_JSON_REGIONS 4u    /* each line's "region" */

typedef struct ocrc_json_options {
  uint32_t struct_size;
  uint32_t flags;
  const char* file; /* adds "file" and "page". Bytes that are not UTF-8 become U+FFFD */
  uint32_t page;    /* counts from 1, which is the default */
  uint32_t crop;    /* after ocrc_recognize: only this crop, counted from 1, as if read alone */
} ocrc_json_options;

/* The text of a result as one row of JSON, as `ocrc read --format json` writes it:
 *   {"width":320,"height":160,"turn":0,"lines":[{"text":"Total","score":0.99812,
 *    "box":[[10.0,14.0],[70.0,14.0],[70.0,40.0],[10.0,40.0]],"block":0,"row":0,"vertical":false,
 *    "origin":"pixels"}],"unread":[]}
 * After ocrc_recognize, the width and height are the largest among the crops. `json` is valid until
 * the result is destroyed or given here again. `size` may be NULL; it omits the closing zero. */
OCRC_API ocrc_status ocrc_result_json(ocrc_result* result, const ocrc_json_options* options,
                                      const char** json, size_t* size);

/* ---- Lines from elsewhere, such as a PDF's own text. These need no engine and no device. ---- */

typedef struct ocrc_loose_line {
  uint32_t struct_size;
  /* You set these. */
  char* text; /* need not end in a zero; written only if there are `starts` */
  uint32_t text_size;
  ocrc_point box[4]; /* as in ocrc_line */
  /* For text that is stored from left to right as it is seen: the offset of each character, spaces
   * included, rising. They are put in the order in which they are read, and a bracket that would
   * then face the wrong way is replaced in `text`. May be NULL, with a count of zero. */
  uint32_t* starts;
  uint32_t start_count;
  /* These are set for you. `place` is its index in reading order. */
  uint32_t place, block, row, vertical;
} ocrc_loose_line;

/* Orders the lines of one page as ocrc_read does. `marks` may be NULL, with a count of zero.
 * `turn` is as from ocrc_result_turn. */
OCRC_API ocrc_status ocrc_order_lines(ocrc_loose_line* lines, uint32_t count,
                                      const ocrc_mark* marks, uint32_t mark_count,
                                      ocrc_reading_order order, uint32_t turn);

typedef struct ocrc_json_line {
  const ocrc_line* line;
  const ocrc_span* words; /* as many as the line says */
  const ocrc_span* characters;
  uint32_t from_file; /* non-zero: its "origin" is "file", not "pixels" */
} ocrc_json_line;

typedef struct ocrc_json_page {
  uint32_t struct_size;
  uint32_t width, height, turn;
  const ocrc_json_line* lines;
  uint32_t line_count;
  const ocrc_unread* unread;
  uint32_t unread_count;
} ocrc_json_page;

/* As ocrc_result_json, for lines of your own; `crop` must be zero. Calls `take` once. */
OCRC_API ocrc_status ocrc_page_json(const ocrc_json_page* page, const ocrc_json_options* options,
                                    void (*take)(void* user, const char* json, size_t size),
                                    void* user);

/* ---- Frames ---- */

/* Gives `size` bytes that both you and the engine's device can read. Decode or capture a page into
 * them and read it as any other: the engine knows the address, and the host then copies no pixel.
 * The picture may start anywhere in the frame, and its rows may have gaps; but chroma must follow
 * the last stride of Y at once, with no gaps, or else the page is copied as usual. */
OCRC_API ocrc_status ocrc_frame_create(ocrc_engine* engine, size_t size, uint8_t** bytes);
/* No call or job may be reading it. Frames that are left are destroyed with their engine. */
OCRC_API void ocrc_frame_destroy(ocrc_engine* engine, uint8_t* bytes);

/* ---- Pages in flight ---- */

typedef struct ocrc_job ocrc_job;

/* As ocrc_read, but returns at once, so that one thread can keep the GPU busy. Pages start in the
 * order submitted, on up to max_in_flight threads that the engine starts when it needs them.
 * The structs and the options' strings and regions are copied. The pixels are NOT: leave them
 * unchanged until the job is done. End every job with either ocrc_collect or ocrc_cancel. */
OCRC_API ocrc_status ocrc_submit(ocrc_engine* engine, const ocrc_image* page,
                                 const ocrc_read_options* options, ocrc_job** job);
/* Non-zero once ocrc_collect would not wait. */
OCRC_API uint32_t ocrc_job_done(const ocrc_job* job);
/* Waits for a job, in any order, and gives the result or the failure that ocrc_read would have.
 * The job is gone afterwards, whatever the status. */
OCRC_API ocrc_status ocrc_collect(ocrc_job* job, ocrc_result** result);
/* Drops a job, or NULL. If its page has started, waits for it, so the pixels are then free. */
OCRC_API void ocrc_cancel(ocrc_job* job);

/* ---- Plain networks ---- */

#define OCRC_MAX_RANK 8

typedef enum ocrc_scalar {
  OCRC_FLOAT32 = 0,
  OCRC_BOOL = 1, /* one byte, 0 or 1 */
  OCRC_INT8 = 2,
  OCRC_UINT8 = 3,
  OCRC_INT16 = 4,
  OCRC_UINT16 = 5,
  OCRC_INT32 = 6,
  OCRC_UINT32 = 7,
  OCRC_INT64 = 8,
  OCRC_UINT64 = 9
} ocrc_scalar;

/* Dense, in the model's own layout. An input may be of any type, if its port's type can hold its
 * values. An output has its port's type, and the same numbers in `data` too. */
typedef struct ocrc_tensor {
  uint32_t struct_size;
  uint32_t rank;
  uint32_t shape[OCRC_MAX_RANK];
  const float* data;
  size_t count; /* of values: the product of the shape */
  ocrc_scalar type;
  const void* integers; /* the values, unless `type` is OCRC_FLOAT32 */
} ocrc_tensor;

typedef enum ocrc_dimension_kind {
  OCRC_DIMENSION_FIXED = 0, /* exactly `size` */
  OCRC_DIMENSION_BATCH = 1, /* `size` times the number of items */
  OCRC_DIMENSION_OPEN = 2,  /* any multiple of `size` */
  OCRC_DIMENSION_UP_TO = 3  /* of an output: from 0 to `size`, as the inputs' values decide */
} ocrc_dimension_kind;

typedef struct ocrc_port_info {
  uint32_t struct_size;
  uint32_t rank;
  const char* name; /* valid as long as the engine */
  uint32_t size[OCRC_MAX_RANK];
  ocrc_dimension_kind kind[OCRC_MAX_RANK];
  ocrc_scalar type;
} ocrc_port_info;

OCRC_API ocrc_status ocrc_input_info(const ocrc_engine* engine, uint32_t index,
                                     ocrc_port_info* info);
OCRC_API ocrc_status ocrc_output_info(const ocrc_engine* engine, uint32_t index,
                                      ocrc_port_info* info);

/* Sets the rank, shape and count that output `index` would have at most; ignores the inputs' data.
 */
OCRC_API ocrc_status ocrc_output_shape(const ocrc_engine* engine, const ocrc_tensor* inputs,
                                       uint32_t input_count, uint32_t index, ocrc_tensor* output);

/* Runs a plain network on all its inputs, in order. A batch of any size is accepted where the
 * network has a batch dimension. An open size that is off its multiple is refused, not padded. */
OCRC_API ocrc_status ocrc_run(ocrc_engine* engine, const ocrc_tensor* inputs, uint32_t input_count,
                              ocrc_result** result);
OCRC_API const ocrc_tensor* ocrc_result_output(const ocrc_result* result, uint32_t index);

/* ---- Measuring ---- */

/* Runs DET alone, on the picture at its own size and in one piece. Writes width * height bytes to
 * `map`, row by row: the probability of text, 255 for 1. */
OCRC_API ocrc_status ocrc_detect_map(ocrc_engine* engine, const ocrc_image* picture, uint8_t* map,
                                     size_t map_size);

typedef struct ocrc_step_profile {
  const char* label; /* the strings are valid as long as the engine, and never NULL */
  const char* pipeline;
  const char* tuning_key;
  const char* tile;
  uint32_t level; /* steps of one level may overlap in a normal run */
  uint32_t workgroups;
  double flops, bytes;
  double gpu_us; /* with no other step running */
} ocrc_step_profile;

typedef struct ocrc_program_profile {
  uint32_t items, cells; /* the batch that was replayed */
  uint32_t step_count;
  double gpu_us; /* one normal run of the whole program */
} ocrc_program_profile;

/* Replays the last batch of "det", "cls", "rec" or "network" `repeats` times, with its data still
 * on the GPU, and gives mean GPU times. Call it right after a call that ran that program, with no
 * other call in flight. Of a call that took several passes, only the last pass is replayed:
 * `items` and `cells` say how large it was. */
OCRC_API ocrc_status ocrc_profile(ocrc_engine* engine, const char* program, uint32_t repeats,
                                  ocrc_result** result);
/* NULL unless the result came from ocrc_profile. */
OCRC_API const ocrc_program_profile* ocrc_result_profile(const ocrc_result* result);
OCRC_API const ocrc_step_profile* ocrc_result_step(const ocrc_result* result, uint32_t index);

#ifdef __cplusplus
}
#endif

#endif /* OCRC_H_ */
