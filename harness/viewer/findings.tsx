import type { ComponentChildren, JSX } from "preact";
import { formatCount } from "../basics/units.ts";
import { formatPlace } from "../report/findings_text.ts";
import type { Finding } from "../rules/finding.ts";
import { formatFragment, type Go, moved, type Position } from "./position.ts";

interface LinkProps {
  readonly from: Position;
  readonly to: Partial<Position>;
  readonly go: Go;
  readonly children: ComponentChildren;
}

/** A true link to a position, which can be copied or opened in another tab. */
export function Link({ from, to, go, children }: LinkProps): JSX.Element {
  const follow = (event: MouseEvent): void => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(to);
  };
  return <a href={formatFragment(moved(from, to))} onClick={follow}>{children}</a>;
}

interface Props {
  readonly findings: readonly Finding[];
  /** Without these there is no trace to go into. */
  readonly links?: Pick<LinkProps, "from" | "go">;
}

export function Findings({ findings, links }: Props): JSX.Element {
  return (
    <ul class="findings">
      {findings.map((finding, nth) => {
        const { severity, rule, count, message, remedy, frame, command } = finding;
        const place = formatPlace(finding);
        return (
          <li key={nth} class={severity}>
            <h3>
              <span class={`badge ${severity}`}>{severity}</span> {rule}
              {count > 1 && <span class="quiet push">{formatCount(count)} times</span>}
            </h3>
            <p>{message}</p>
            <p class="quiet">{remedy}</p>
            <p>
              {count > 1 && "First "}
              {links
                ? <Link {...links} to={{ frame, command: command?.index }}>{place}</Link>
                : place}
            </p>
          </li>
        );
      })}
    </ul>
  );
}
