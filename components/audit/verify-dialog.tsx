"use client";

import { Download, ShieldCheck } from "lucide-react";
import { useState } from "react";
import { Button, buttonClass } from "@/components/ui/button";
import { Dialog, DialogFooter } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Textarea } from "@/components/ui/textarea";
import { useVerification } from "./use-verification";
import { VerificationResult } from "./verification-result";

function Verification() {
  const [head, setHead] = useState("");
  const { line, start } = useVerification();
  return (
    <>
      <Field label="Kept head (optional)" hint="A head that you saved earlier also shows whether the end was cut off.">
        <Textarea
          className="font-mono text-xs"
          spellCheck={false}
          value={head}
          onChange={({ target }) => setHead(target.value)}
        />
      </Field>
      {line && <VerificationResult line={line} />}
      <DialogFooter>
        <a href="/api/ui/audit/head" download="holdshort-audit-head.json" className={buttonClass()}>
          <Download aria-hidden />
          Save the newest head
        </a>
        <Button variant="primary" pending={line !== null && "checked" in line} onClick={() => start(head)}>
          Verify now
        </Button>
      </DialogFooter>
    </>
  );
}

export function VerifyDialog() {
  return (
    <Dialog
      className="max-w-xl"
      title="Verify the audit history"
      description="Checks every row against the signed chain, and names the first that was altered, removed or inserted."
      trigger={
        <Button>
          <ShieldCheck aria-hidden />
          Verify
        </Button>
      }
    >
      <Verification />
    </Dialog>
  );
}
