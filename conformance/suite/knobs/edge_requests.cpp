#include "knobs/edge_requests.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "cases/script_edits.hpp"

namespace posewire::suite {
namespace {

// All the knobs of one quantity and role. Those of a list's items each get a setting of their own,
// so that one request tries many.
struct Column {
  Quantity quantity;
  std::string_view role;
  bool is_per_item = false;
  std::vector<std::int64_t> edges;

  bool holds(const Knob& knob) const {
    return knob.quantity == quantity && knob.role == role && (!is_per_item || knob.item >= 0);
  }
};
using Columns = std::vector<Column>;

bool is_among(Quantity quantity, std::initializer_list<Quantity> others) {
  return std::find(others.begin(), others.end(), quantity) != others.end();
}
// These bound the others, and would hide those pairs that they do not leave room for.
bool is_a_shape(const Column& column) {
  return is_among(column.quantity, {"width", "lane width", "size", "mask"});
}
bool makes_items(const Knob& knob) {
  return knob.place.empty() &&
         is_among(knob.quantity,
                  {"number of lanes", "number of items", "number of entities", "number of joints",
                   "length of the selection", "length of the name", "number of widths"});
}

// A lane or a byte costs far less than an entity, a type or a step.
std::int64_t weight_of(const Column& column, std::int64_t size) {
  const bool is_light =
      is_among(column.quantity, {"number of lanes", "number of widths", "length of the name",
                                 "number of bytes beyond the end"});
  return std::max<std::int64_t>(is_light ? size / 32 : size, 1);
}

std::size_t most_edges(const Columns& columns) {
  std::size_t most = 0;
  for (const Column& column : columns) most = std::max(most, column.edges.size());
  return most;
}

// Rows (a, b) in which any two columns take every pair of their edges: an orthogonal array. The
// first column, which has the most edges, takes a; the second b; and the others a + k b modulo a
// prime.
class PairTable {
 public:
  explicit PairTable(Columns columns) : columns_(std::move(columns)) {
    std::stable_partition(
        columns_.begin(), columns_.end(),
        [most = most_edges(columns_)](const Column& each) { return each.edges.size() == most; });
    if (columns_.size() < 2) return;
    prime_ = std::max(most_edges({columns_.begin() + 1, columns_.end()}), columns_.size());
    for (std::size_t divisor = 2; divisor < prime_; ++divisor) {
      if (prime_ % divisor == 0) ++prime_, divisor = 1;
    }
  }
  const Columns& columns() const { return columns_; }
  std::size_t width() const { return std::max(most_edges(columns_), prime_); }
  std::size_t height() const { return prime_; }
  std::size_t edge(std::size_t column, std::size_t a, std::size_t b) const {
    return column == 0 ? a : column == 1 ? b : (a + (column - 1) * b) % prime_;
  }

 private:
  Columns columns_;
  std::size_t prime_ = 0;
};

class EdgeMaker {
 public:
  // It shows `take` each way to turn the specimen.
  EdgeMaker(Request specimen, std::function<void(const Turn&)> take)
      : specimen_(std::move(specimen)), take_(std::move(take)) {
    const std::vector<Knob> knobs = knobs_of(specimen_);
    const bool has_a_list = std::any_of(knobs.begin(), knobs.end(), makes_items);
    for (const Knob& knob : knobs) {
      Column column{knob.quantity, knob.role, has_a_list && knob.item >= 0, knob.quantity.edges()};
      Columns& columns = knob.quantity->scale == Scale::size ? sizes_ : values_;
      if (!column.edges.empty() &&
          std::none_of(columns.begin(), columns.end(),
                       [&](const Column& each) { return each.holds(knob); }))
        columns.push_back(std::move(column));
    }
  }

  void add_all() {
    add_alone();
    add_sizes();
    if (!is_script(specimen_)) add_longest_lists();
    // A flag of 0 hides what follows it, and padding has only the room that is left.
    std::erase_if(values_, [](const Column& each) {
      return is_among(each.quantity, {"offset flag", "change flag", "padding"});
    });
    add_pairs();
    // A difference sets the new value, so there are pairs with it and without.
    if (std::erase_if(values_, [](const Column& each) {
          return each.quantity->scale == Scale::difference;
        }) > 0)
      add_pairs();
  }

 private:
  // `edge_of(column, item)` gives the edge's place in its column. Past the end it turns nothing.
  using EdgeOf = std::function<std::size_t(std::size_t, std::size_t)>;
  void add(const Columns& columns, std::size_t items, const EdgeOf& edge_of) {
    take_([&](const Knob& knob) {
      if (makes_items(knob)) return std::max(static_cast<std::int64_t>(items), knob.value);
      for (std::size_t i = 0; i < columns.size(); ++i) {
        if (!columns[i].holds(knob)) continue;
        const std::size_t edge = edge_of(i, columns[i].is_per_item ? knob.item : 0);
        if (edge < columns[i].edges.size()) return columns[i].edges[edge];
      }
      return knob.value;
    });
  }
  Columns values_where(bool is_per_item) const {
    Columns columns = values_;
    std::erase_if(columns, [&](const Column& each) {
      return is_a_shape(each) || each.is_per_item != is_per_item;
    });
    return columns;
  }

  // One item that must be refused would hide the others, so each of those has a request.
  void add_alone() {
    for (Column column : values_) {
      column.edges = column.quantity.edges_alone();
      const std::size_t batch =
          column.is_per_item && column.quantity != Quantity("width as spelt") ? kSlots : 1;
      for (std::size_t first = 0; first < column.edges.size(); first += batch) {
        add({column}, std::min(batch, column.edges.size()),
            [&](std::size_t /*column*/, std::size_t item) {
              return item < batch ? first + item : SIZE_MAX;
            });
      }
    }
  }

  void add_pairs() {
    const PairTable whole(values_where(false));
    for (std::size_t row = 0; row < whole.width() * whole.height(); ++row) {
      add(whole.columns(), 1, [&](std::size_t column, std::size_t /*item*/) {
        return whole.edge(column, row % whole.width(), row / whole.width());
      });
    }
    const PairTable items(values_where(true));
    for (std::size_t b = 0; b < items.height(); ++b) {
      add(items.columns(), items.width(),
          [&](std::size_t column, std::size_t a) { return items.edge(column, a, b); });
    }
    // Each item has an edge of its own, beside each edge of the request's values, and each shape.
    Columns columns = items.columns();
    const std::size_t per_item = columns.size();
    columns.insert(columns.end(), whole.columns().begin(), whole.columns().end());
    for (std::size_t edge = 0; per_item > 0 && edge < most_edges(whole.columns()); ++edge) {
      add(columns, items.width(),
          [&](std::size_t column, std::size_t item) { return column < per_item ? item : edge; });
    }
    add_shapes(per_item > 0 ? items : whole);
  }

  void add_shapes(const PairTable& bounded) {
    Columns columns = bounded.columns();
    const std::size_t first_shape = columns.size();
    std::size_t shapes = 1;
    for (const Column& column : values_) {
      if (is_a_shape(column)) shapes *= columns.emplace_back(column).edges.size();
    }
    if (first_shape == 0 || shapes == 1) return;
    const std::size_t edges = most_edges(bounded.columns());
    const std::size_t rows = columns[0].is_per_item ? 1 : edges;
    for (std::size_t row = 0; row < shapes * rows; ++row) {
      add(columns, edges / rows, [&](std::size_t column, std::size_t item) {
        if (column < first_shape) return rows == 1 ? item : row / shapes;
        std::size_t rest = row;
        for (std::size_t i = first_shape; i < column; ++i) rest /= columns[i].edges.size();
        return rest % columns[column].edges.size();
      });
    }
  }

  void add_longest_lists() {
    for (const Column& shape : values_) {
      for (const std::int64_t edge :
           is_a_shape(shape) ? shape.edges : std::vector<std::int64_t>()) {
        take_([&](const Knob& knob) {
          return makes_items(knob) ? knob.most : shape.holds(knob) ? edge : knob.value;
        });
      }
    }
  }

  // cases/large.cpp has these already, and they cost the most.
  bool is_a_large_case(Quantity quantity, std::int64_t size) const {
    return is_script(specimen_) && size == quantity->most &&
           is_among(quantity, {"number of types", "number of entities"});
  }

  // A size is also tried with every value at its top, and with none changed: those make the longest
  // deltas and the shortest.
  void add_sizes() {
    enum class Fill { as_it_is, top, plain };
    std::set<std::map<std::size_t, std::int64_t>> settings;
    for (std::size_t i = 0; i < sizes_.size(); ++i) {
      for (const std::int64_t size : sizes_[i].edges) {
        for (const std::int64_t beside : {size - 1, size + 1}) {
          if (weight_of(sizes_[i], size) <= 8 && beside > 0 && beside < sizes_[i].quantity->most)
            settings.insert({{i, beside}});
        }
        if (!is_a_large_case(sizes_[i].quantity, size)) settings.insert({{i, size}});
        for (std::size_t j = 0; j < sizes_.size(); ++j) {
          const std::vector<std::int64_t>& others = sizes_[j].edges;
          // Where one is cut short, so is the other.
          const auto largest =
              std::find_if(others.rbegin(), others.rend(), [&](std::int64_t other) {
                return size < 0 ? other <= size
                                : weight_of(sizes_[i], size) * weight_of(sizes_[j], other) <=
                                      kMostOfTwoSizes;
              });
          if (j != i && largest != others.rend() &&
              *largest > sizes_[j].quantity->least + (size < 0 ? -1 : 1))
            settings.insert({{i, size}, {j, *largest}});
        }
      }
    }
    for (const auto& setting : settings) {
      for (const Fill fill : {Fill::as_it_is, Fill::top, Fill::plain}) {
        if (fill != Fill::as_it_is &&
            (setting.size() > 1 || setting.begin()->second > kMostOfTwoSizes))
          continue;
        take_([&](const Knob& knob) {
          for (const auto& [column, size] : setting) {
            if (sizes_[column].holds(knob)) return size;
          }
          if (fill == Fill::plain && knob.quantity->scale == Scale::difference)
            return std::int64_t{0};
          if (fill == Fill::as_it_is || knob.quantity->scale != Scale::number ||
              knob.role == "old" || is_among(knob.quantity, {"width as spelt", "joint"}))
            return knob.value;
          return fill == Fill::top ? knob.most : knob.quantity->plain.value_or(knob.value);
        });
      }
    }
  }

  Request specimen_;
  std::function<void(const Turn&)> take_;
  Columns values_;
  Columns sizes_;
};

}  // namespace

std::vector<Request> edge_requests(Op op, std::size_t share, std::size_t shares) {
  std::vector<Request> requests;
  std::size_t number = 0;
  for (const Request& specimen : specimens_of(op)) {
    EdgeMaker(specimen, [&](const Turn& turn) {
      if (number++ % shares != share) return;
      if (const Request request = turned(specimen, turn); is_lawful(request))
        requests.push_back(request);
    }).add_all();
  }
  return requests;
}

Request with_related_values(const Request& request, Random& random) {
  // Half the time it keeps to one quantity, as when all entities stand on one spot.
  const int chance = std::array{4, 15, 50}[random.below(3)];
  const bool keeps_to_its_own = random.percent(50);
  std::vector<std::pair<Quantity, std::int64_t>> seen;
  const Request related = turned(request, [&](const Knob& knob) {
    const Scale scale = knob.quantity->scale;
    if (scale == Scale::size || scale == Scale::presence) return knob.value;
    std::int64_t value = knob.value;
    if (random.percent(chance)) {
      std::vector<std::int64_t> sources;
      for (std::size_t i = seen.size() - std::min<std::size_t>(seen.size(), 64); i < seen.size();
           ++i) {
        const auto& [quantity, earlier] = seen[i];
        const bool is_alike = keeps_to_its_own && scale != Scale::floating
                                  ? quantity == knob.quantity
                                  : quantity->scale == scale && quantity->most > 32;
        if (is_alike) sources.push_back(earlier);
      }
      value =
          scale == Scale::relation || sources.empty() ? 0 : sources[random.below(sources.size())];
      const int twist = random.below(8);
      if (twist < 2) value += 2 * twist - 1;
      if (twist == 2) value = scale == Scale::floating ? -1 - value : value ^ ((knob.most + 1) / 2);
      if (value < knob.least || value > knob.most || knob.quantity == Quantity("bits"))
        value = knob.value;
    }
    return seen.emplace_back(knob.quantity, value).second;
  });
  return is_lawful(related) ? related : request;
}

}  // namespace posewire::suite
