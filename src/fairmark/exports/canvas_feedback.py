"""Each student's page, in a zip for Canvas's "Re-Upload Submissions"."""

import io
import zipfile
from collections.abc import Iterable

from fairmark.exports.entries import Export, warn
from fairmark.model.errors import CourseError
from fairmark.model.results import Header, SubmissionResult
from fairmark.reports.pages import student_page
from fairmark.sheets.matching import CANVAS_UPLOAD, ids_of

_NAMING = "Canvas may show each page under the name of the student's own file. Tell them to save it as .html."


def feedback_zip(header: Header, results: Iterable[SubmissionResult]) -> Export:
    stream, waiting, unreached, is_from_canvas = io.BytesIO(), [], [], False
    with zipfile.ZipFile(stream, "w") as archive:
        for result in results:
            uploads = ids_of(result, CANVAS_UPLOAD)
            is_from_canvas = is_from_canvas or bool(uploads)
            if result.state == "provisional":
                waiting.append(result.id)
            elif result.state != "missing":
                unreached += [result.id] * (len(uploads) < (len(result.members) or 1))
                for upload in uploads:
                    # Canvas takes the first two numbers for the user and the file, so no name goes in.
                    name = upload if upload.startswith("anon_") else f"student_{upload}"
                    entry = zipfile.ZipInfo(f"{name}_feedback.html")
                    archive.writestr(entry, student_page(header, result), zipfile.ZIP_DEFLATED)
        count = len(archive.namelist())
    if not is_from_canvas:
        raise CourseError(
            "No hand-in has the numbers of a Canvas upload. Grade Canvas's download as it came."
        )
    warnings = [_NAMING]
    warn(warnings, "Left out, because they are provisional", waiting)
    warn(
        warnings,
        "Canvas attaches a page only to a file that the student uploaded, so some miss it",
        unreached,
    )
    return Export(stream.getvalue(), f"pages: {count}", tuple(warnings))
