#pragma once

#include <QImage>

#include <algorithm>

namespace halocline::test {

constexpr double mostDiffering = 0.003;

/// The share of the pixels that differ visibly. Both images are first halved, so that the edges of letters matter less.
inline double shareThatDiffers(const QImage& first, const QImage& second)
{
    const auto halved = [](const QImage& image) {
        return image.scaled(image.size() / 2, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    };
    const QImage a = halved(first);
    const QImage b = halved(second);
    int differing = 0;
    for (int y = 0; y < a.height(); ++y) {
        for (int x = 0; x < a.width(); ++x) {
            const QRgb p = a.pixel(x, y);
            const QRgb q = b.pixel(x, y);
            if (std::max({std::abs(qRed(p) - qRed(q)), std::abs(qGreen(p) - qGreen(q)), std::abs(qBlue(p) - qBlue(q))})
                > 48)
                ++differing;
        }
    }
    return static_cast<double>(differing) / (a.width() * a.height());
}

/// Empty if a figure looks as the stored picture of this name. To accept a change, copy the picture that it names.
inline QString changeFromBaseline(const QImage& drawn, const QString& name)
{
    const QImage stored(HALOCLINE_SOURCE_DIR "/tests/app/baselines/" + name + ".png");
    if (drawn.size() == stored.size() && shareThatDiffers(drawn, stored) <= mostDiffering)
        return {};
    const QString path = HALOCLINE_BUILD_DIR "/" + name + ".png";
    drawn.save(path);
    return "The figure has changed. It is now " + path;
}

} // namespace halocline::test
