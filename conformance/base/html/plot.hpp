// An SVG plot with two labelled axes. Text is escaped here; colours are CSS.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace posewire::suite {

struct PlotAxis {
  struct Tick {
    double value = 0;
    std::string label;
  };

  std::string title;
  double least = 0;
  double most = 1;
  bool is_logarithmic = false;
  bool has_grid = true;
  bool has_long_labels = false;
  std::vector<Tick> ticks;
};

// Both have ticks at round numbers.
PlotAxis linear_axis(std::string title, double least, double most);
PlotAxis logarithmic_axis(std::string title, double least, double most);

// Pixels, from the top left.
struct PlotPoint {
  double x = 0;
  double y = 0;
};

std::string series_colour(std::size_t series);
// An item of a legend, as HTML.
std::string plot_key(std::string_view colour, std::string_view meaning);

class Plot {
 public:
  // `size` is of the area within the axes.
  Plot(std::string_view title, PlotAxis x, PlotAxis y, PlotPoint size = {620, 260});

  // A value off the axis is put at its end.
  PlotPoint at(double x, double y) const;

  void line(PlotPoint from, PlotPoint to, std::string_view colour, double thickness = 1.5);
  void dot(PlotPoint centre, double radius, std::string_view colour, std::string_view hint,
           bool is_hollow = false);
  // A little narrower than its corners, so that neighbours stand apart.
  void column(PlotPoint top_left, PlotPoint bottom_right, std::string_view colour,
              std::string_view hint);
  void triangle(const std::array<PlotPoint, 3>& corners, std::string_view colour, double outline);
  // Beside `point`, clear of the labels and dots that came before.
  void label(PlotPoint point, std::string_view text, std::string_view colour);

  std::string html() const;

 private:
  struct Box {
    PlotPoint centre;
    PlotPoint half;
  };

  void text_at(PlotPoint point, double degrees, std::string_view anchor, std::string_view text,
               std::string_view colour = "var(--soft)");

  PlotAxis x_;
  PlotAxis y_;
  PlotPoint size_;
  std::string svg_;
  std::vector<Box> taken_;
};

}  // namespace posewire::suite
