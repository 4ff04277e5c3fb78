// A person whose login has expired signs in again in a second tab, so that this one keeps
// whatever they have typed or marked.
import { useEffect, useLayoutEffect } from "preact/hooks";
import { api } from "../shared/api";
import type { Me } from "../shared/types";
import { Empty, Notice } from "../shared/ui";

/** Where the second tab lands. */
export const SIGNED_IN_ADDRESS = "/?signed-in";

export const signInUrl = (next: string): string => `/signin?next=${encodeURIComponent(next)}`;

const signIns = new BroadcastChannel("scenemark/sign-ins");

export function SignInAgain({ me }: { me: Me }) {
  useLayoutEffect(() => {
    // Any answer from the server takes this notice away.
    signIns.onmessage = async () => {
      const person = await api.get<Me>("/api/me");
      if (person.id !== me.id) location.reload();
    };
    return () => {
      signIns.onmessage = null;
    };
  }, []);
  return (
    <div class="signed-out">
      <Notice kind="warn">
        Your sign-in has expired. Nothing on this page is lost.{" "}
        <a href={signInUrl(SIGNED_IN_ADDRESS)} target="_blank" rel="noopener opener">
          Sign in again
        </a>{" "}
        in a new tab, and carry on here.
      </Notice>
    </div>
  );
}

export function SignedIn() {
  useEffect(() => {
    signIns.postMessage(null);
    close(); // a browser that refuses leaves the message below
  }, []);
  return (
    <main class="narrow">
      <Empty title="You are signed in again">
        <p>Close this tab, and carry on in the one that you came from.</p>
      </Empty>
    </main>
  );
}
