#include "widgets/pages/welcome_page.h"

#include "widgets/plot/qt_text.h"

#include <QFileInfo>
#include <QGridLayout>
#include <QListWidget>
#include <QPushButton>
#include <fmt/format.h>

namespace halocline {

QString shortName(const Names& files)
{
    return qt(andMore(QFileInfo(qt(files[0])).fileName().toStdString(), files.size()));
}

WelcomePage::WelcomePage()
    : m_list(new QListWidget)
{
    setObjectName("welcome");
    auto* heading = new QLabel("Halocline");
    QFont large = font();
    large.setPointSizeF(2.6 * large.pointSizeF());
    heading->setFont(large);
    QLabel* summary = plainLabel({});
    summary->setText("Profiles, spectra and F maps of 3D fields. Open or drop NetCDF, Oceananigans, Zarr, MITgcm, "
                     "HDF5, NumPy, NIfTI or MATLAB files, or a recipe.");
    auto* browse = new QPushButton("Open files…");
    auto* demo = new QPushButton("Explore the demo");
    browse->setObjectName("browse");
    demo->setObjectName("demo");
    m_list->setObjectName("recent");

    auto* layout = new QGridLayout(this);
    layout->setVerticalSpacing(10);
    layout->addWidget(heading, 1, 1, 1, 2);
    layout->addWidget(summary, 2, 1, 1, 2);
    layout->addWidget(browse, 3, 1);
    layout->addWidget(demo, 3, 2);
    layout->addWidget(new QLabel("Recent"), 4, 1);
    layout->addWidget(m_list, 5, 1, 1, 2);
    for (int column = 0; column < 4; ++column)
        layout->setColumnStretch(column, column % 3 == 0 ? 1 : 3);
    for (const int row : {0, 6})
        layout->setRowStretch(row, 1);
    for (QPushButton* button : {browse, demo})
        button->setMinimumHeight(36);
    connect(browse, &QPushButton::clicked, this, &WelcomePage::browseRequested);
    connect(demo, &QPushButton::clicked, this, [this] { emit openRequested({}); });
    const auto open = [this](QListWidgetItem* item) { emit openRequested(Names(m_recent.at(m_list->row(item)))); };
    connect(m_list, &QListWidget::itemClicked, this, open);
    connect(m_list, &QListWidget::itemActivated, this, open);
}

void WelcomePage::setRecent(const std::vector<Names>& recent)
{
    m_recent = recent;
    m_list->clear();
    for (const Names& files : recent)
        m_list->addItem(shortName(files) + "  –  " + QFileInfo(qt(files[0])).path());
}

} // namespace halocline
