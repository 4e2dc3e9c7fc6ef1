import type { StackSupport } from '../terraform/stack-support';

/**
 * The flags that send a stack's shared writes again. Those cannot tell a write that failed from one that was still
 * waiting for something that failed, so the command that repairs the latter names them too.
 */
export function sharedRepairFlags(support: StackSupport): Set<string> {
  return support.once(['shared repair'], () => new Set<string>());
}
