{{- /*
Helm patches a custom resource from its own record, never from the live object. So where one exists without being in
that record, Helm would report success and write nothing. Only an install with takeOwnership, and an upgrade with
forceUpdate, get it right. Takes .manifest and .root.
*/ -}}
{{- define "refuseUnpatchable" -}}
  {{- $release := .root.Release -}}
  {{- $values := .root.Values -}}
  {{- $atRisk := ternary (not $values.takeOwnership) (and $values.takeOwnership (not $values.forceUpdate) | empty | not) $release.IsInstall -}}
  {{- $builtIn := "^([a-z]+|(admissionregistration|networking|rbac\\.authorization|scheduling|storage)\\.k8s\\.io)/|^v1$" -}}
  {{- with .manifest -}}
    {{- $isServed := $.root.Capabilities.APIVersions.Has (printf "%s/%s" .apiVersion .kind) -}}
    {{- if and $atRisk $isServed (not (regexMatch $builtIn .apiVersion)) -}}
      {{- $live := lookup .apiVersion .kind (.metadata.namespace | default $release.Namespace) .metadata.name -}}
      {{- $notes := ($live.metadata).annotations | default dict -}}
      {{- $isOurs := and (eq (get $notes "meta.helm.sh/release-name") $release.Name) (eq (get $notes "meta.helm.sh/release-namespace") $release.Namespace) -}}
      {{- if and $release.IsInstall $isOurs -}}
        {{- fail (printf "The %s %s is left from an earlier install, and Helm would keep its old values. Delete it, or apply once with takeOwnership (take_ownership)." .kind .metadata.name) -}}
      {{- else if and $release.IsUpgrade $live (not $isOurs) -}}
        {{- fail (printf "The %s %s exists already, and an upgrade would keep its present values. Apply once with forceUpdate (force_update), or give it a release of its own." .kind .metadata.name) -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
