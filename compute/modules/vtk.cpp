#include "compute/modules/vtk.h"

#include <cmath>
#include <stdexcept>

#include <vtkCellData.h>
#include <vtkDataArraySelection.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkLogger.h>
#include <vtkMatrix3x3.h>
#include <vtkNew.h>
#include <vtkOutputWindow.h>
#include <vtkPointData.h>
#include <vtkRectilinearGrid.h>
#include <vtkSmartPointer.h>
#include <vtkStructuredGrid.h>
#include <vtkUnsignedCharArray.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLDataParser.h>
#include <vtkXMLGenericDataObjectReader.h>

namespace halocline {
namespace {

/// Collects the errors that VTK would print.
class QuietWindow final : public vtkOutputWindow {
public:
    void DisplayText(const char*) override { }
    void DisplayErrorText(const char*) override { hasFailed = true; }

    static inline thread_local bool hasFailed = false;
};

void startReading()
{
    static const bool isQuiet = [] {
        vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF);
        auto* window = new QuietWindow;
        window->InitializeObjectBase();
        vtkOutputWindow::SetInstance(window);
        window->Delete();
        return true;
    }();
    QuietWindow::hasFailed = !isQuiet;
}

void requireSuccess(bool succeeded = true)
{
    if (!succeeded || QuietWindow::hasFailed)
        throw std::runtime_error("VTK finds it cut short or damaged.");
}

vtkSmartPointer<vtkXMLReader> readerOf(const std::string& path)
{
    startReading();
    bool isParallel = false;
    const int type = vtkNew<vtkXMLGenericDataObjectReader>()->ReadOutputType(path.c_str(), isParallel);
    const vtkSmartPointer<vtkXMLReader> reader = vtkXMLGenericDataObjectReader::CreateReader(type, isParallel);
    requireSuccess(reader != nullptr);
    reader->SetFileName(path.c_str());
    reader->UpdateInformation();
    requireSuccess();
    return reader;
}

/// With no array of points or cells but these.
vtkDataSet& load(vtkXMLReader& reader, const VtkContents::Array* array)
{
    for (vtkDataArraySelection* selection : {reader.GetPointDataArraySelection(), reader.GetCellDataArraySelection()}) {
        selection->DisableAllArrays();
        selection->EnableArray(vtkDataSetAttributes::GhostArrayName());
    }
    if (array)
        (array->onCells ? reader.GetCellDataArraySelection() : reader.GetPointDataArraySelection())
            ->EnableArray(array->name.c_str());
    reader.Update();
    requireSuccess(reader.GetOutputAsDataSet() != nullptr);
    return *reader.GetOutputAsDataSet();
}

std::vector<double> numbersOf(vtkDataArray* array)
{
    requireSuccess(array != nullptr);
    std::vector<double> numbers(array->GetNumberOfValues());
    for (vtkIdType tuple = 0; tuple < array->GetNumberOfTuples(); ++tuple)
        array->GetTuple(tuple, &numbers[tuple * array->GetNumberOfComponents()]);
    return numbers;
}

void listArrays(vtkInformationVector* list, bool onCells, VtkContents& contents)
{
    for (int i = 0; list && i < list->GetNumberOfInformationObjects(); ++i) {
        vtkInformation* entry = list->GetInformationObject(i);
        const char* name = entry->Get(vtkDataObject::FIELD_NAME());
        const int type = entry->Get(vtkDataObject::FIELD_ARRAY_TYPE());
        if (name && type != VTK_STRING && std::string(name) != vtkDataSetAttributes::GhostArrayName())
            contents.arrays.push_back({name, std::max(entry->Get(vtkDataObject::FIELD_NUMBER_OF_COMPONENTS()), 1),
                                       onCells, type == VTK_FLOAT});
    }
}

void readGeometry(vtkDataSet& grid, VtkContents& contents)
{
    auto* image = vtkImageData::SafeDownCast(&grid);
    if (auto* rectilinear = vtkRectilinearGrid::SafeDownCast(&grid)) {
        rectilinear->GetDimensions(contents.points.data());
        contents.coordinates = {numbersOf(rectilinear->GetXCoordinates()), numbersOf(rectilinear->GetYCoordinates()),
                                numbersOf(rectilinear->GetZCoordinates())};
        return;
    }
    if (image)
        image->GetDimensions(contents.points.data());
    else
        vtkStructuredGrid::SafeDownCast(&grid)->GetDimensions(contents.points.data());
    if (image && image->GetDirectionMatrix()->IsIdentity()) {
        for (std::size_t axis = 0; axis < 3; ++axis)
            for (int i = image->GetExtent()[2 * axis]; i <= image->GetExtent()[2 * axis + 1]; ++i)
                contents.coordinates[axis].push_back(image->GetOrigin()[axis] + i * image->GetSpacing()[axis]);
        return;
    }
    contents.positions.resize(3 * grid.GetNumberOfPoints());
    for (vtkIdType point = 0; point < grid.GetNumberOfPoints(); ++point)
        grid.GetPoint(point, &contents.positions[3 * point]);
}

} // namespace

void haloclineReadVtk(const std::string& path, VtkContents& contents)
{
    const vtkSmartPointer<vtkXMLReader> reader = readerOf(path);
    listArrays(reader->GetOutputInformation(0)->Get(vtkDataObject::POINT_DATA_VECTOR()), false, contents);
    listArrays(reader->GetOutputInformation(0)->Get(vtkDataObject::CELL_DATA_VECTOR()), true, contents);
    vtkDataSet& grid = load(*reader, nullptr);
    readGeometry(grid, contents);
    for (const char* name : {"TIME", "Time", "time", "TimeValue"})
        if (vtkDataArray* time = grid.GetFieldData()->GetArray(name); time && time->GetNumberOfValues() == 1)
            contents.time = time->GetTuple1(0);
}

void haloclineReadVtkArray(const std::string& path, const VtkContents::Array& array, std::vector<double>& values)
{
    const vtkSmartPointer<vtkXMLReader> reader = readerOf(path);
    vtkDataSetAttributes* data
        = load(*reader, &array).GetAttributes(array.onCells ? vtkDataObject::CELL : vtkDataObject::POINT);
    values = numbersOf(data->GetArray(array.name.c_str()));
    const int hidden = array.onCells ? static_cast<int>(vtkDataSetAttributes::HIDDENCELL)
                                     : static_cast<int>(vtkDataSetAttributes::HIDDENPOINT);
    vtkUnsignedCharArray* ghosts = data->GetGhostArray();
    for (vtkIdType i = 0;
         ghosts && i < std::min<vtkIdType>(std::ssize(values), ghosts->GetNumberOfValues() * array.components); ++i)
        if ((ghosts->GetValue(i / array.components) & hidden) != 0)
            values[i] = NAN;
}

void haloclineReadVtkCollection(const std::string& path, std::vector<VtkStep>& steps)
{
    startReading();
    const vtkNew<vtkXMLDataParser> parser;
    parser->SetFileName(path.c_str());
    requireSuccess(parser->Parse() != 0 && parser->GetRootElement());
    vtkXMLDataElement* collection = parser->GetRootElement()->FindNestedElementWithName("Collection");
    for (int i = 0; collection && i < collection->GetNumberOfNestedElements(); ++i) {
        vtkXMLDataElement* entry = collection->GetNestedElement(i);
        if (const char* file = entry->GetAttribute("file"))
            entry->GetScalarAttribute("timestep", steps.emplace_back(file, i).time);
    }
}

} // namespace halocline
