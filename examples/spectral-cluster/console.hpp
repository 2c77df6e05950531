#pragma once

// The standard streams, where systems differ.

namespace examples {

/// Stops Windows from translating line ends, which would damage an array or a model.
void make_streams_binary();

bool errors_go_to_terminal();

/// Whether data comes on standard input. A pipe may be slow, or merely left open by the parent
/// process: if it stays silent this says so, and goes on waiting only if `patient`.
bool has_piped_input(bool patient);

}  // namespace examples
