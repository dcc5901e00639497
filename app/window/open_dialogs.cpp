#include "app/window/open_dialogs.h"

#include "widgets/panels/option_form.h"
#include "widgets/plot/qt_text.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QVBoxLayout>

namespace halocline {
namespace {

Names namesOf(const QStringList& paths)
{
    Names names;
    for (const QString& path : paths)
        names.push_back(path.toStdString());
    return names;
}

} // namespace

Names askForFiles(QWidget* parent)
{
    return namesOf(QFileDialog::getOpenFileNames(parent, "Open data or a recipe"));
}

Names askForFolder(QWidget* parent)
{
    const QString folder = QFileDialog::getExistingDirectory(parent, "Open a folder");
    return folder.isEmpty() ? Names() : Names{folder.toStdString()};
}

std::optional<Request> askForRawBinary(QWidget* parent, const Request& last)
{
    Request raw{.files = namesOf(QFileDialog::getOpenFileNames(parent, "Open raw binary"))};
    QDialog dialog(parent);
    dialog.setWindowTitle("Layout of the raw binary");
    auto* form = new OptionForm;
    form->addRequestOptions({Option::Place::RawDialog});
    form->show(last);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    (new QVBoxLayout(&dialog))->addWidget(form);
    dialog.layout()->addWidget(buttons);
    dialog.setMinimumWidth(360);
    if (raw.files.empty() || dialog.exec() != QDialog::Accepted)
        return std::nullopt;
    form->fill(raw);
    return raw;
}

std::filesystem::path askWhereIs(QWidget* parent, const std::filesystem::path& missing)
{
    const QString title = qt("Locate " + missing.filename().string());
    const bool isFolder = missing.extension() == ".zarr" || !missing.has_extension();
    return (isFolder ? QFileDialog::getExistingDirectory(parent, title) : QFileDialog::getOpenFileName(parent, title))
        .toStdString();
}

} // namespace halocline
