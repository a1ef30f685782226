"""The last step of every command that writes results."""

from motewatt.presenting.ci.junit import junit_xml, run_cases
from motewatt.presenting.ci.summary import run_summary
from motewatt.presenting.report.collect import collect_sections, doubts_of
from motewatt.presenting.report.page import render_page
from motewatt.results.folder import OutputFolder
from motewatt.results.store import Results


def publish(folder: OutputFolder, results: Results) -> Results:
    """Adds the report, junit.xml and summary.md to staged results, and moves them into place."""
    sections = collect_sections(results)
    folder.write("report.html", render_page(results, sections))
    folder.write("junit.xml", junit_xml(results.manifest.name, run_cases(results)))
    folder.write("summary.md", run_summary(results, sections))
    for section in sections:
        for name, content in section.files.items():
            folder.write(name, content)
    results.doubts = doubts_of(sections)
    folder.publish(results.manifest)
    results.folder = folder.path
    return results
