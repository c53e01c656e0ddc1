// The viewer's page: one input, or the failures of a run.

import type { ComponentChildren, JSX } from "preact";
import { useEffect, useErrorBoundary } from "preact/hooks";
import { messageOf } from "../basics/errors.ts";
import { formatCount } from "../basics/units.ts";
import { Masthead } from "./controls.tsx";
import { mount } from "./mount.tsx";
import type { Subject, ViewerData } from "./page_data.ts";
import { subjectOf, usePosition } from "./position.ts";
import { Verdict } from "./verdict.tsx";
import { Workbench } from "./workbench.tsx";

function Viewer({ subjects, run }: ViewerData): JSX.Element {
  const [position, go] = usePosition(subjects);
  const subject = subjectOf(position.case, subjects);
  const { name, result, trace } = subject;
  useEffect(() => void (document.title = `${name} · spiglass`), [name]);
  return (
    <>
      <Masthead title={name}>
        {run && <span class="badge error push">{run.summary}</span>}
      </Masthead>
      <div class="body">
        {(subjects.length > 1 || Boolean(run?.omitted)) && (
          <Cases subjects={subjects} current={subject} omitted={run!.omitted} />
        )}
        <main key={name}>
          {result && <Verdict {...{ subject, result, position, go }} />}
          <Guard>{trace && <Workbench {...{ subject, position, go }} />}</Guard>
        </main>
      </div>
    </>
  );
}

function Cases(
  { subjects, current, omitted }: {
    subjects: readonly Subject[];
    current: Subject;
    omitted: number;
  },
): JSX.Element {
  return (
    <nav class="cases" aria-label="Failed cases">
      {subjects.map(({ name, result }) => (
        <a
          key={name}
          href={`#${new URLSearchParams({ case: name })}`}
          aria-current={name === current.name}
        >
          <b>{name}</b>
          <span class="quiet">
            {result!.error ?? result!.problems[0]?.message ?? result!.status}
          </span>
        </a>
      ))}
      {omitted > 0 && <p class="empty">And {formatCount(omitted)} more, with no room here.</p>}
    </nav>
  );
}

/** A trace that cannot be played must not take the words of the failure with it. */
function Guard({ children }: { children: ComponentChildren }): ComponentChildren {
  const [error] = useErrorBoundary();
  return error ? <p class="empty bad" role="alert">{messageOf(error)}</p> : children;
}

mount((data: ViewerData) => <Viewer {...data} />);
