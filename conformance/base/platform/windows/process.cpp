#include "platform/process.hpp"

#include <fmt/format.h>

#include <array>

#include "platform/windows/command_line.hpp"
#include "platform/windows/pipe.hpp"

namespace posewire::suite {
namespace {

// All that the child starts is in its job, which the system ends if this program dies.
Handle new_job() {
  Handle job = owned(CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  if (!job || !SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits,
                                       sizeof limits))
    throw std::system_error(last_error());
  return job;
}

bool has_processes(HANDLE job) {
  JOBOBJECT_BASIC_ACCOUNTING_INFORMATION counts{};
  QueryInformationJobObject(job, JobObjectBasicAccountingInformation, &counts, sizeof counts,
                            nullptr);
  return counts.ActiveProcesses > 0;
}

Handle start_in(HANDLE job, CommandLine command, std::array<HANDLE, 3> streams) {
  STARTUPINFOEXW startup{};
  startup.StartupInfo.cb = sizeof startup;
  startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
  startup.StartupInfo.hStdInput = streams[0];
  startup.StartupInfo.hStdOutput = streams[1];
  startup.StartupInfo.hStdError = streams[2];
  // It inherits these alone, and not the pipes that another thread has just made.
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<char> attributes(size);
  startup.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data());
  InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size);
  UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                            streams.data(), sizeof streams, nullptr, nullptr);

  // The child inherits this too: a crash or a missing DLL must not wait for a click.
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  // In a group of its own it does not get the user's Ctrl-C.
  constexpr DWORD kFlags =
      CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | EXTENDED_STARTUPINFO_PRESENT;
  PROCESS_INFORMATION started{};
  const BOOL created =
      CreateProcessW(command.program.c_str(), command.line.data(), nullptr, nullptr, TRUE, kFlags,
                     nullptr, nullptr, &startup.StartupInfo, &started);
  std::error_code error = last_error();
  DeleteProcThreadAttributeList(startup.lpAttributeList);
  if (!created) {
    if (error.value() == ERROR_BAD_EXE_FORMAT)
      error = std::make_error_code(std::errc::executable_format_error);
    throw std::system_error(error);
  }
  Handle process(started.hProcess);
  const Handle thread(started.hThread);
  if (!AssignProcessToJobObject(job, process.get())) {
    error = last_error();
    TerminateProcess(process.get(), 1);
    throw std::system_error(error);
  }
  ResumeThread(thread.get());
  return process;
}

std::string_view name_of_exception(DWORD code) {
  switch (code) {
    case 0xC0000005:
      return " (access violation)";
    case 0xC000001D:
      return " (illegal instruction)";
    case 0xC0000094:
      return " (division by zero)";
    case 0xC00000FD:
      return " (stack overflow)";
    case 0xC0000135:
      return " (a DLL that it needs is missing)";
    case 0xC0000374:
      return " (heap corruption)";
    case 0xC0000409:
      return " (abort)";
    case 0xE0434352:
      return " (an unhandled .NET exception)";
    default:
      return "";
  }
}

}  // namespace

struct Process::Child {
  Pipe input{Pipe::Direction::to_child};
  Pipe output{Pipe::Direction::from_child};
  Pipe errors{Pipe::Direction::from_child};
  Handle job = new_job();
  Handle process;
};

Process::Process(const std::vector<std::string>& command) : child_(std::make_unique<Child>()) {
  const Handle input = child_->input.take_childs_end();
  const Handle output = child_->output.take_childs_end();
  const Handle errors = child_->errors.take_childs_end();
  child_->process = start_in(child_->job.get(), command_line_for(command),
                             {input.get(), output.get(), errors.get()});
}

Process::~Process() {
  constexpr int kPatienceMilliseconds = 5000;
  TerminateJobObject(child_->job.get(), 1);
  // Until they are gone, their files cannot be rebuilt or deleted.
  WaitForSingleObject(child_->process.get(), kPatienceMilliseconds);
  for (int waited = 0; waited < kPatienceMilliseconds && has_processes(child_->job.get()); ++waited)
    Sleep(1);
}

void Process::close_input() { child_->input.close(); }
bool Process::input_closed() const { return child_->input.closed(); }
bool Process::output_closed() const { return child_->output.closed(); }
bool Process::has_unread_input() const { return child_->input.busy(); }
std::string_view Process::read_errors() { return child_->errors.read(); }

std::string_view Process::pump(std::string& input, std::chrono::milliseconds wait) {
  child_->input.write(input);
  const bool had_errors = keep_errors();
  const bool was_open = !output_closed();
  const std::string_view arrived = child_->output.read();
  if (!arrived.empty() || had_errors || (was_open && output_closed())) return arrived;

  std::vector<HANDLE> events = {child_->output.event(), child_->errors.event(),
                                input.empty() ? nullptr : child_->input.event()};
  std::erase(events, nullptr);
  const auto milliseconds = static_cast<DWORD>(wait.count());
  if (events.empty()) {
    Sleep(milliseconds);
  } else {
    WaitForMultipleObjects(static_cast<DWORD>(events.size()), events.data(), FALSE, milliseconds);
  }
  return child_->output.read();
}

std::optional<Process::End> Process::ending() const {
  DWORD code = 0;
  if (WaitForSingleObject(child_->process.get(), 0) != WAIT_OBJECT_0 ||
      !GetExitCodeProcess(child_->process.get(), &code))
    return std::nullopt;
  // An exception's code has its top bit set, but so has that of exit(-1).
  if (code < 0x80000000 || code >= 0xF0000000)
    return End{fmt::format("exited with status {}", static_cast<int>(code)),
               static_cast<int>(code)};
  return End{fmt::format("crashed with exception 0x{:08X}{}", code, name_of_exception(code)),
             std::nullopt};
}

}  // namespace posewire::suite
