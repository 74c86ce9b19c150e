#include "sdk/outputs/pdf/hidden_text.h"

#include <algorithm>
#include <cmath>
#include <qpdf/QPDFMatrix.hh>

#include "sdk/outputs/pdf/contents.h"
#include "sdk/outputs/pdf/page_tree.h"
#include "sdk/outputs/pdf/streams.h"

namespace ocrc::sdk {
namespace {

constexpr int kMaxFormDepth = 32;

enum TextMode : uint8_t { kFill, kStroke, kFillAndStroke, kInvisible };  // the rest also clip

bool is_one_of(const std::string& name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

bool is_opaque_picture(const Object& object) {
  return spelling(at(object, "/Subtype")) == "/Image" &&
         std::ranges::all_of(std::array{"/Mask", "/SMask", "/SMaskInData", "/ImageMask", "/OC"},
                             [&](const char* key) {
                               return is_one_of(at(object, key).unparse(), {"null", "false"});
                             });
}

}  // namespace

// One pass over the operations of a page or a form.
class HiddenText::Scan {
 public:
  // A form has no `area`.
  Scan(HiddenText& owner, const Object& streams, Object resources,
       std::optional<Object::Rectangle> area, int depth)
      : owner_(owner), resources_(std::move(resources)), area_(area), depth_(depth) {
    const std::optional<std::string> content = decoded(streams);
    if (!content) return;
    found.only_text = found.inherits = true;
    for_each_operation(*content, [this](Operation& operation) { take(operation); });
  }

  // Nothing if no text is hidden here.
  std::optional<std::string> without_hidden_text() const {
    if (std::ranges::none_of(texts_, &Text::hidden)) return std::nullopt;
    std::string rest;
    size_t from = 0;
    for (const Text& text : texts_) {
      if (!text.hidden) continue;
      rest.append(source_, from, text.begin - from).append(text.stand_in);
      from = text.end;
    }
    return rest.append(source_, from);
  }

  Form found;
  bool covered = false;

 private:
  struct State {
    QPDFMatrix matrix;
    int mode = kFill;
    double fill_alpha = 1;
    double stroke_alpha = 1;
    bool may_show_through = false;  // by a clip, a mask or blending
  };

  struct Text {
    size_t begin, end;     // in the source
    std::string stand_in;  // for its effects on the text state
    bool hidden;
    bool clips;
  };

  void take(const Operation& operation) {
    source_ += operation.source;
    const std::string& name = operation.name;
    if (is_one_of(name, {"BT", "Td", "TD", "Tm", "T*", "'", "\""})) run_start_ = texts_.size();
    if (is_one_of(name, {"Tj", "TJ", "'", "\""})) return show(operation);
    if (name == "Do") return draw(operation);
    if (is_one_of(name, {"f", "F", "f*", "S", "s", "B", "B*", "b", "b*", "sh", "BI"})) {
      found.only_text = false;
    }
    if (is_one_of(name, {"Tr", "gs"})) found.inherits = false;
    change_state(operation);
  }

  void change_state(const Operation& operation) {
    const std::string& name = operation.name;
    const auto n = [&](size_t i) { return operation.number(i); };
    if (name == "q") saved_.push_back(state_);
    if (name == "Q" && !saved_.empty()) {
      state_ = saved_.back();
      saved_.pop_back();
    }
    if (name == "cm") state_.matrix.concat({n(0), n(1), n(2), n(3), n(4), n(5)});
    if (name == "Tr") state_.mode = static_cast<int>(std::clamp(n(0), 0.0, 8.0));
    if (name == "gs") set_parameters(at(resources_, "/ExtGState", operation.resource()));
    if (is_one_of(name, {"BMC", "BDC"})) {
      optional_.push_back(operation.resource() == "/OC" || is_optional());
    }
    if (name == "EMC" && !optional_.empty()) optional_.pop_back();
    if (is_one_of(name, {"W", "W*"}) && !path_is_page_) state_.may_show_through = true;
    if (is_one_of(name, {"re", "m", "l", "c", "v", "y"})) {
      path_is_page_ =
          name == "re" && !in_path_ && covers_page({n(0), n(1), n(0) + n(2), n(1) + n(3)});
      in_path_ = true;
    } else if (name != "h") {
      in_path_ = false;
    }
  }

  void set_parameters(const Object& parameters) {
    at(parameters, "/ca").getValueAsNumber(state_.fill_alpha);
    at(parameters, "/CA").getValueAsNumber(state_.stroke_alpha);
    const auto is = [&](const char* key, std::string_view plain) {
      return is_one_of(at(parameters, key).unparse(), {"null", plain});
    };
    if (!is("/BM", "/Normal") || !is("/SMask", "/None") || !is("/op", "false") ||
        !is("/OP", "false")) {
      state_.may_show_through = true;
    }
  }

  bool hides_text() const {
    const bool fills = state_.mode == kFill || state_.mode == kFillAndStroke;
    const bool strokes = state_.mode == kStroke || state_.mode == kFillAndStroke;
    return state_.mode <= kInvisible && !(fills && state_.fill_alpha != 0) &&
           !(strokes && state_.stroke_alpha != 0);
  }

  void show(const Operation& operation) {
    const bool clips = state_.mode > kInvisible;
    const bool hidden = hides_text();
    if (clips) state_.may_show_through = true;
    // Hidden text that moves visible text along its line must stay.
    for (; !hidden && run_start_ < texts_.size(); ++run_start_) texts_[run_start_].hidden = false;
    std::string stand_in = operation.name.starts_with('T') ? " " : " T* ";
    if (operation.name == "\"" && operation.operands.size() == 3) {
      stand_in +=
          operation.operands[0].getValue() + " Tw " + operation.operands[1].getValue() + " Tc ";
    }
    add_text(operation, std::move(stand_in), hidden, clips);
  }

  void add_text(const Operation& operation, std::string stand_in, bool hidden, bool clips) {
    texts_.push_back({source_.size() - operation.source.size(), source_.size(), std::move(stand_in),
                      hidden, clips});
  }

  void draw(const Operation& operation) {
    const Object object = at(resources_, "/XObject", operation.resource());
    if (object.isStream() && spelling(at(object, "/Subtype")) == "/Form") {
      const Form form = owner_.remove_from_form(object, resources_, depth_ + 1);
      found.changed = found.changed || form.changed;
      found.inherits = found.inherits && form.inherits;
      if (form.only_text) return add_text(operation, " ", form.inherits && hides_text(), false);
    } else if (is_opaque_picture(object) && state_.fill_alpha == 1 && !state_.may_show_through &&
               !is_optional() && covers_page({0, 0, 1, 1})) {
      for (; uncovered_ < texts_.size(); ++uncovered_) {
        Text& text = texts_[uncovered_];
        covered = covered || !text.hidden;
        text.hidden = !text.clips;
      }
    }
    found.only_text = false;
  }

  bool is_optional() const { return !optional_.empty() && optional_.back(); }

  bool covers_page(Object::Rectangle box) const {
    constexpr double kSlack = 0.5;  // points: sizes are rounded
    const QPDFMatrix& m = state_.matrix;
    if (!area_ || !((m.a == 0 && m.d == 0) || (m.b == 0 && m.c == 0))) return false;
    box = m.transformRectangle(box);
    return box.llx < area_->llx + kSlack && box.lly < area_->lly + kSlack &&
           box.urx > area_->urx - kSlack && box.ury > area_->ury - kSlack;
  }

  HiddenText& owner_;
  const Object resources_;
  const std::optional<Object::Rectangle> area_;
  const int depth_;
  std::string source_;
  State state_;
  std::vector<State> saved_;
  std::vector<bool> optional_;  // for each open section of marked content: is it in a layer?
  bool in_path_ = false;
  bool path_is_page_ = false;
  std::vector<Text> texts_;
  size_t run_start_ = 0;  // the first text since the position was last set
  size_t uncovered_ = 0;  // the first since the page was last covered
};

HiddenText::Removed HiddenText::remove_from(Object page) {
  const Scan scan(*this, at(page, "/Contents"), inherited(page, "/Resources"), visible_area(page),
                  0);
  const std::optional<std::string> rest = scan.without_hidden_text();
  if (rest) page.replaceKey("/Contents", small_stream(pdf_, *rest));
  return {rest || scan.found.changed, scan.covered};
}

// In place, so only text that the form hides by itself: other pages may draw it too.
HiddenText::Form HiddenText::remove_from_form(Object form, const Object& outer_resources,
                                              int depth) {
  const auto [known, added] = forms_.try_emplace(form.getObjGen());
  if (!added || depth > kMaxFormDepth) return known->second;
  const Object own = at(form, "/Resources");
  const Scan scan(*this, form, own.isDictionary() ? own : outer_resources, std::nullopt, depth);
  known->second = scan.found;
  if (const std::optional<std::string> rest = scan.without_hidden_text()) {
    form.replaceStreamData(deflated(*rest), "/FlateDecode"_qpdf, Object::newNull());
    known->second.changed = true;
  }
  return known->second;
}

}  // namespace ocrc::sdk
